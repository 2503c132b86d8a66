"""The site's own pages and files."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from portal.branding import current_branding

YEAR = 365 * 86400  # their addresses change when they do


@require_safe
def help_page(request: HttpRequest) -> HttpResponse:
    return render(request, "help.html")


@login_not_required
@cache_control(public=True, max_age=YEAR)
def logo(request: HttpRequest) -> HttpResponse:
    if not (png := current_branding().site.logo):
        raise Http404
    return HttpResponse(bytes(png), content_type="image/png")


@login_not_required
@cache_control(public=True, max_age=YEAR)
def colours(request: HttpRequest) -> HttpResponse:
    colour = current_branding().site.colour
    tokens = f"--brand: {colour}; --brand-light: {colour}; --brand-wash: color-mix(in srgb, {colour} 8%, white);"
    return HttpResponse(f":root {{ {tokens} }}\n", content_type="text/css")
