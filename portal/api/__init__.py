"""The JSON API. Its OpenAPI description is at /api/openapi.json."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from core.errors import Refusal
from portal.access.middleware import refused
from portal.api import concepts, manuals, records, search, tags, uploads
from search.backends.base import SearchUnavailable

api = NinjaAPI(
    title="Milepost",
    version="1",
    description="Each answer has only what its asker may see. Without a token, that is what any visitor may.",
    docs_url=None,  # that page needs inline styles, which the Content-Security-Policy forbids
)
for part in (search, manuals, concepts, tags, records, uploads):
    api.add_router("", part.router, tags=[part.__name__.rpartition(".")[2]])


@api.exception_handler(Refusal)
def _refusal(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return refused(request, str(refusal), 503 if isinstance(refusal, SearchUnavailable) else 400)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, invalid: ValidationError) -> HttpResponse:
    return refused(request, " ".join(f"{it['loc'][-1]}: {it['msg']}." for it in invalid.errors), 422)


@api.exception_handler(AuthenticationError)
def _anonymous(request: HttpRequest, fault: Exception) -> HttpResponse:
    return refused(request, "This needs an API token.", 401)


@api.exception_handler(PermissionDenied)
def _denied(request: HttpRequest, fault: Exception) -> HttpResponse:
    return refused(request, "This token's account does not have the permission for this.", 403)


@api.exception_handler(Http404)
def _unknown(request: HttpRequest, fault: Exception) -> HttpResponse:
    return refused(request, "There is no such thing, or it is not for you.", 404)
