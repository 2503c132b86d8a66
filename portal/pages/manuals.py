"""A manual's contents, and its memos."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from core.parameters import number_in
from manuals.catalogue import latest_in_force, visible_editions
from manuals.contents import whole_contents
from manuals.memos import memos_for
from manuals.models import Edition, Memo
from manuals.structure import files_in_use
from portal.pages.contents_html import contents_html

OPEN_CONTENTS_UP_TO = 80  # sections; a longer manual starts with its chapters closed


def editions_of(request: HttpRequest, slug: str) -> list[Edition]:
    """The latest first."""
    if not (editions := list(visible_editions(request.user).filter(manual__slug=slug, partial=False))):
        raise Http404
    return editions


@require_safe
def manual(request: HttpRequest, slug: str) -> HttpResponse:
    editions = editions_of(request, slug)
    latest = next(iter(latest_in_force(editions)), None)
    edition = next((it for it in editions if it.pk == number_in(request, "edition")), latest or editions[0])
    entries, count = whole_contents(edition), edition.sections.count()
    opened = count <= OPEN_CONTENTS_UP_TO or len(entries) < 3
    context = {
        "edition": edition,
        "manual": edition.manual,
        "editions": editions,
        "latest": latest,
        "count": count,
        "contents": contents_html(entries, None if edition == latest else edition, opened=opened),
        "sources": files_in_use(edition),
        "memos": memos_for(edition),
    }
    return render(request, "manual.html", context)


def visible_memo(request: HttpRequest, pk: int) -> Memo:
    return get_object_or_404(Memo, pk=pk, edition__in=visible_editions(request.user))


@require_safe
def memo(request: HttpRequest, pk: int) -> HttpResponse:
    found = visible_memo(request, pk)
    sections = found.edition.sections.filter(item__key__amendments__memo=found).select_related("item")
    return render(request, "memo.html", {"memo": found, "manual": found.edition.manual, "sections": sections})
