"""What the examples show: which texts had which concepts, and what follows from that."""

from dataclasses import dataclass

import numpy as np

from tagging.methods.learning.arrays import Array, Table, greatest, present, rows_of, table, unit_rows, with_values
from tagging.methods.learning.keyphrases import Linker
from tagging.methods.learning.linear import fit_linear

NEIGHBOURS = 30
MOST_COMPANIONS = 50  # for a concept


@dataclass(frozen=True)
class Cases:
    """A row for each example. The other tables are by concept, and `vectors` is by term."""

    vectors: Table
    yes: Table
    no: Table
    matched: Table  # by a phrase or a rule
    linked: Table  # from a key phrase
    complete: Array

    def among(self, rows: Array) -> "Cases":
        return Cases(*(it[rows] for it in vars(self).values()))

    def linear_models(self) -> Table:
        return fit_linear(self.vectors, self.yes, self.no, self.complete, self.matched)

    def judged(self, found: Table) -> Table:
        """Those of its cells whose truth is known."""
        return present(found.multiply(self.yes + self.no) + found.multiply(self.complete[:, None]).tocsr())


class Experience:
    def __init__(self, cases: Cases, linear: Table, linker: Linker) -> None:
        self.cases, self.linear = cases, linear
        self.by_term, self.linear_by_term = cases.vectors.T.tocsr(), linear.T.tocsr()
        self.has_model = np.diff(linear.indptr) > 0
        self.examples = cases.yes.sum(axis=0)
        self.matches, self.right_matches = _record(cases, cases.matched)
        self.links, self.right_links = _record(cases, cases.linked)
        self.spread = (cases.linked.sum(axis=0) + 0.5) / (len(cases.complete) + 1)

        together = (cases.yes.T @ cases.yes).tocsr()
        rows = rows_of(together)
        shares = together.data * (rows != together.indices) / (self.examples[rows] + 2)
        self.companions = greatest(with_values(together, shares), MOST_COMPANIONS)

        # By word: how often a text that has it is about a concept that has it in a label.
        known = np.flatnonzero(linker.term_of >= 0)
        words = table(1, linker.term_of[known], known, (cases.vectors.shape[1], len(linker.term_of)))
        self.subject_words = present(cases.yes @ linker.vocabulary.words_by_concept)
        written = (present(cases.vectors) @ words)[cases.complete]
        subject = self.subject_words[cases.complete]
        both = written.multiply(subject).sum(axis=0)
        self.telling = (both + 0.2) / (written.sum(axis=0) + 2)
        self.needed = (both + 1) / (subject.sum(axis=0) + 2)  # and how often the text of such a concept has it

    def neighbours(self, vectors: Table) -> Table:
        """By text and example, the likeness of the most similar ones."""
        return greatest(vectors @ self.by_term, NEIGHBOURS)


def votes(neighbours: Table, power: int) -> Table:
    """Each neighbour's share. The higher the power, the more goes to the nearest."""
    return unit_rows(with_values(neighbours, neighbours.data**power), power=1)


def _record(cases: Cases, found: Table) -> tuple[Array, Array]:
    return cases.judged(found).sum(axis=0), found.multiply(cases.yes).sum(axis=0)
