"""The site's synonyms: the ontology's labels, the rules that are for search alone, and units."""

from collections.abc import Iterable
from functools import lru_cache

from django.contrib.auth.models import User

from core.history import record
from ontology.graph import Graph
from ontology.revisions import revising
from search.models.synonyms import SynonymRule
from search.query.synonym_files import Rule, rules_in, written
from search.query.thesaurus import Thesaurus
from search.query.units import UNITS


@lru_cache(maxsize=1)
def thesaurus_for(graph: Graph) -> Thesaurus:
    """A change to a rule raises the ontology's revision, and so makes a new graph."""
    return Thesaurus([*stored_rules(), *rules_in(UNITS)], (it for it in graph.nodes.values() if it.term.synonyms))


def stored_rules() -> list[Rule]:
    return [stored.rule for stored in SynonymRule.objects.all()]


def save_synonym_rule(rule: SynonymRule, user: User | None) -> None:
    with revising():
        before = SynonymRule.objects.filter(pk=rule.pk).first()
        rule.save()
        record(user, rule, f"Saved the search synonym “{rule}”", before and str(before))


def delete_synonym_rule(rule: SynonymRule, user: User | None) -> None:
    with revising():
        record(user, rule, f"Deleted the search synonym “{rule}”")
        rule.delete()


def import_synonyms(rules: Iterable[Rule], name: str, user: User | None) -> str:
    """Add those that are not here yet, and return a summary."""
    with revising():
        known = set(stored_rules())
        new = [SynonymRule(terms=written(it.terms), finds=written(it.finds)) for it in rules if it not in known]
        SynonymRule.objects.bulk_create(new, 1000)
        summary = f"Imported {name}: {len(new):,} search synonyms added"
        record(user, None, summary)
    return summary


def exported_synonyms() -> str:
    return "".join(f"{rule}\n" for rule in stored_rules())
