"""What a facet's owner sees on signing in."""

from dataclasses import dataclass

from django.contrib.auth.models import User

from tagging.quality.census import census_for
from tagging.quality.figures import Figures, estimates_for, judged_rounds
from tagging.quality.scopes import of_facet
from tagging.review.questions import Waiting
from tagging.review.tags import TagQueue


@dataclass(frozen=True, slots=True)
class Charge:
    figures: Figures
    waiting: Waiting


def charges_of(user: User, facets: list[int]) -> list[Charge]:
    graph = census_for(user).stock.graph
    rounds, scopes = judged_rounds(graph), {it: of_facet(it, graph) for it in graph.facets if it in facets}
    return [
        Charge(Figures(graph.facets[it], it, estimates_for(rounds, scope)), TagQueue(user, scope=scope).waiting(0))
        for it, scope in scopes.items()
    ]
