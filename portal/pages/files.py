"""Original files and their pictures, for those who may read the manual."""

import re
from contextlib import suppress

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from core.errors import Refusal
from core.visibility import visible_to
from manuals.models import SourceFile
from manuals.pictures import ensure_crop
from portal.pages.manuals import visible_memo

_PICTURE_NAME = re.compile(r"[\w-]+\.(png|jpg|gif)")


@require_safe
def original(request: HttpRequest, pk: int) -> FileResponse:
    source = _source(request, pk)
    # Only a PDF opens in the browser. Anything else might run there as a page of this site.
    return stored_file(source.original, source.name, as_attachment=not source.is_pdf)


@require_safe
@cache_control(private=True, max_age=86400)
def picture(request: HttpRequest, pk: int, name: str) -> FileResponse:
    if not _PICTURE_NAME.fullmatch(name):
        raise Http404
    source = _source(request, pk)
    with suppress(Refusal):  # it has been logged, and the picture is then not found
        ensure_crop(source, name)
    return stored_file(source.picture(name), name, as_attachment=False)


@require_safe
def memo_file(request: HttpRequest, pk: int) -> FileResponse:
    if not (path := visible_memo(request, pk).file.name):
        raise Http404
    return stored_file(path, path.rpartition("/")[2], as_attachment=not path.lower().endswith(".pdf"))


def _source(request: HttpRequest, pk: int) -> SourceFile:
    return get_object_or_404(SourceFile, pk=pk, edition__collection__in=visible_to(request.user))


def stored_file(path: str, name: str, *, as_attachment: bool) -> FileResponse:
    try:
        return FileResponse(default_storage.open(path), filename=name, as_attachment=as_attachment)
    except FileNotFoundError as error:
        raise Http404 from error
