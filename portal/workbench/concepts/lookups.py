"""What the pickers offer for what is typed."""

from django.db.models import Q
from django.http import HttpRequest, JsonResponse

from manuals.catalogue import catalogue_for
from manuals.models import Section
from ontology.lookup import concepts_like, place_in_tree
from ontology.revisions import current_graph

MOST = 30
DEEPEST_PLACE = 2


def concepts(request: HttpRequest) -> JsonResponse:
    graph = current_graph()
    found = concepts_like(request.GET.get("term", "")[:200], graph.nodes.values())[:MOST]
    places = ([node.term.facet, *(it.label for it in place_in_tree(node, graph)[-1:])] for node in found)
    return _offer(
        [(node.term.iri, f"{node.label} ({' › '.join(place)})") for node, place in zip(found, places, strict=True)]
    )


def places(request: HttpRequest) -> JsonResponse:
    """Manuals, then their chapters and the sections just below those."""
    typed, editions = (
        request.GET.get("term", "").replace("\0", "").casefold().split()[:10],
        catalogue_for(request.user).latest,
    )
    names = {pk: f"{it.manual.title} {it.manual.short_names}".casefold() for pk, it in editions.items()}
    found = [
        (it.manual.slug, it.manual.title) for pk, it in editions.items() if all(word in names[pk] for word in typed)
    ]
    chapters = Section.objects.filter(edition__in=editions, depth__lte=DEEPEST_PLACE)
    for word in typed:
        in_name = [pk for pk, name in names.items() if word in name]
        chapters = chapters.filter(Q(edition__in=in_name) | Q(item__title__icontains=word) | Q(number__icontains=word))
    rows = chapters.order_by("depth", "edition", "position").values_list(
        "edition", "item__key", "number", "item__title"
    )
    for edition, key, number, title in rows[:MOST] if typed else ():
        manual = editions[edition].manual
        found.append((f"{manual.slug}/{key}", f"{manual.title} › {f'{number} {title}'.strip()}"))
    return _offer(found)


def _offer(options: list[tuple[str, str]]) -> JsonResponse:
    return JsonResponse({"results": [{"id": value, "text": text} for value, text in options]})
