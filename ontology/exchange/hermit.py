"""What follows from a hierarchy and OWL axioms, by the HermiT reasoner that comes with Owlready2."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pyoxigraph import Literal, RdfFormat

from core.errors import Refusal
from ontology.exchange.graph import Statement, as_ntriples, expand, parse_statements
from ontology.exchange.hierarchy import path_up
from ontology.terms import Term

MOST_SECONDS = 300  # ordinary ontologies take a few; some axioms would keep it busy for ever
MOST_MEGABYTES = 2000

_SUBCLASS, _TYPE, _CLASS, _FACET = map(expand, ("rdfs:subClassOf", "rdf:type", "owl:Class", "milepost:facet"))
_RESULT = re.compile(r"^(SubClassOf|EquivalentClasses)\( <(.*)> \)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Conclusions:
    parents: dict[str, list[str]]  # by IRI, those that a concept is not yet under, even by way of others
    unsatisfiable: list[str]  # concepts whose axioms contradict each other
    equivalent: list[list[str]]  # concepts that mean the same


def has_java() -> bool:
    return shutil.which("java") is not None


def reason(terms: Sequence[Term], axioms: Sequence[bytes], seconds: float = MOST_SECONDS) -> Conclusions:
    """`axioms` are those of each file, as `axioms_of` gives them."""
    parents = {term.iri: term.broader for term in terms}
    statements = [it for number, data in enumerate(axioms) for it in _apart(data, number)]
    output = _run(as_ntriples(_with_hierarchy(statements, terms)), seconds)

    above: dict[str, list[str]] = {}
    groups = []
    for relation, listed in _RESULT.findall(output):
        iris = listed.split("> <")
        if relation == "SubClassOf":
            above.setdefault(iris[0], []).append(iris[1])
        else:
            groups.append(iris)
    unsatisfiable = {iri for group in groups if expand("owl:Nothing") in group for iri in group if iri in parents}
    # HermiT gives the links of equivalent classes for one of them alone.
    twins = {iri: group for group in groups for iri in group}
    inferred = {}
    for iri in sorted(parents.keys() - unsatisfiable):
        nearest = _nearest_concepts(iri, above, twins, parents)
        if new := [group[0] for group in nearest if not any(path_up(parents, iri, it) for it in group)]:
            inferred[iri] = sorted(new)
    same = [sorted(iri for iri in group if iri in parents and iri not in unsatisfiable) for group in groups]
    return Conclusions(inferred, sorted(unsatisfiable), sorted(group for group in same if len(group) > 1))


def _apart(data: bytes, number: int) -> Iterator[Statement]:
    """Two files may give the same name to different nodes that have no IRI."""

    def own(node: str) -> str:
        return f"_:f{number}x{node[2:]}" if node.startswith("_:") else node

    for subject, predicate, target in parse_statements(data, RdfFormat.N_TRIPLES):
        yield own(subject), predicate, target if isinstance(target, Literal) else own(target)


def _with_hierarchy(axioms: list[Statement], terms: Sequence[Term]) -> Iterator[Statement]:
    facets: dict[str, list[str]] = {}
    for subject, predicate, target in axioms:
        if predicate == _FACET and isinstance(target, Literal):
            facets.setdefault(target.value, []).append(subject)
        else:
            yield subject, predicate, target
    for term in terms:
        yield term.iri, _TYPE, _CLASS
        yield from ((term.iri, _SUBCLASS, iri) for iri in [*term.broader, *facets.get(term.facet, ())])


def _nearest_concepts(
    start: str, above: dict[str, list[str]], twins: dict[str, list[str]], concepts: dict[str, list[str]]
) -> list[list[str]]:
    """Looking through classes that are no concepts. Those that are equivalent come as one group."""
    waiting, found = [start], []
    for iri in waiting:
        group = twins.get(iri, [iri])
        if iri != start and (named := sorted(it for it in group if it in concepts)):
            found += [named] * (named not in found)
        else:
            waiting += [it for twin in group for it in above.get(twin, ()) if it not in waiting]
    return found


def _run(ntriples: bytes, seconds: float) -> str:
    """As Owlready2's `sync_reasoner` runs it, but with a time limit."""
    import owlready2

    if not has_java():
        raise Refusal("The reasoner needs Java, which is not installed on this server.")
    folder = Path(owlready2.__file__).with_name("hermit")
    with TemporaryDirectory(prefix="milepost-") as scratch:
        (file := Path(scratch, "ontology.nt")).write_bytes(ntriples)
        java = ["java", f"-Xmx{MOST_MEGABYTES}M", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"]
        hermit = ["-cp", f"{folder}{os.pathsep}{folder / 'HermiT.jar'}", "org.semanticweb.HermiT.cli.CommandLine"]
        command = [*java, *hermit, "--classify", "--ignoreUnsupportedDatatypes", file.as_uri()]
        try:
            done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=seconds)
        except subprocess.TimeoutExpired as error:
            raise Refusal(
                f"The reasoner was stopped after {seconds:g} seconds. Leave out the most complex file, and try again."
            ) from error
    if "Inconsistent ontology" in done.stderr:
        raise Refusal(
            "The ontology contradicts itself as a whole, as when a file puts one thing in two classes that exclude "
            "each other. Open the imported file in Protégé, whose reasoner can explain where."
        )
    if done.returncode or "Exception" in done.stderr or done.stderr.startswith("It all went"):
        cause = done.stderr.strip().partition("\n")[0].rpartition("Exception: ")[2]
        raise Refusal(f"The reasoner cannot work with these files: {cause[:300]}")
    return done.stdout
