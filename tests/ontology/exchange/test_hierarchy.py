from graphlib import TopologicalSorter

from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.exchange.hierarchy import break_cycles
from ontology.terms import Term


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.integers(0, 7).map(str), unique=True), max_size=8))
def test_no_cycle_is_left_and_each_dropped_link_has_a_warning(links):
    terms = [Term(str(n), str(n), "F", broader=list(above)) for n, above in enumerate(links)]
    warnings = break_cycles(terms)
    TopologicalSorter({term.iri: term.broader for term in terms}).prepare()
    assert len(warnings) == sum(map(len, links)) - sum(len(term.broader) for term in terms)


def test_a_long_cycle_loses_one_link_and_gets_a_short_warning():
    [warning] = break_cycles([Term(str(n), str(n), "F", broader=[str((n + 1) % 5000)]) for n in range(5000)])
    assert warning.endswith("9 → … → 4999 → 0.")
