"""What every request passes: its token, the site's sign-in, a limit on its size, and the headers of its answer."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from core.errors import DISK_FULL, is_disk_full
from portal.access.tokens import owner_of
from portal.branding import current_branding

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
FOR_PEOPLE_ALONE = ("/admin/", "/account/")  # so that a token can make neither accounts nor tokens
LARGEST_REQUEST = 2 * 1024**3 + 1024**2  # a zip of chapters, with its form
LARGEST_ANONYMOUS_REQUEST = 1024**2


class Gate:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = _take_token(request) or _too_large(request) or self.get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        if "Cache-Control" not in response and request.user.is_authenticated:
            response["Cache-Control"] = "private"
        return response

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        is_open = not getattr(view, "login_required", True)  # which Django's `login_not_required` sets
        if is_open or request.user.is_authenticated or not current_branding().site.needs_sign_in:
            return None
        if request.path.startswith("/api/"):
            return refused(request, "This site needs a sign-in. Send an API token.", 401)
        return redirect_to_login(request.get_full_path())

    def process_exception(self, request: HttpRequest, fault: Exception) -> HttpResponse | None:
        return refused(request, DISK_FULL, 507) if is_disk_full(fault) else None


def refused(request: HttpRequest, cause: str, status: int) -> HttpResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if request.path.startswith("/api/") or status == 401:
        return JsonResponse({"detail": cause}, status=status, headers=headers)
    return render(request, "refused.html", {"refusal": cause}, status=status)


def _take_token(request: HttpRequest) -> HttpResponse | None:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer" or request.path_info.startswith(FOR_PEOPLE_ALONE):
        return None
    if (user := owner_of(secret.strip())) is None:
        return refused(request, "That token is unknown, or has expired or been revoked.", 401)
    request.user = user
    return None


def _too_large(request: HttpRequest) -> HttpResponse | None:
    """Before its files are read, which would fill the disk."""
    length = request.META.get("CONTENT_LENGTH", "")
    if not length.isdecimal() or int(length) <= LARGEST_ANONYMOUS_REQUEST:
        return None
    if not request.user.is_authenticated:
        return refused(request, "Sign in before you send a file.", 413)
    return refused(request, "An upload can be 2 GB at most.", 413) if int(length) > LARGEST_REQUEST else None
