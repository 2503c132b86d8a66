"""The time and memory that discovery takes, from sections in memory to candidate terms, or to clusters with rules.

The generated sections have their words strewn at random. With no subjects in them, K-Means settles slowly, so this is
a hard case for time.
"""

import resource
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from benchmarks import corpus
from benchmarks.sites import print_table
from ontology.discovery.boilerplate import sift
from ontology.discovery.candidates import find_candidates
from ontology.discovery.clusters import find_subjects
from ontology.discovery.findings import ClusterSettings, Source

# The commonest made-up words give way to these, as phrases are found between them.
GRAMMAR = dict(zip(corpus.WORDS, ("the", "of", "and", "a", "in", "is", "for", "shall", "with"), strict=False))


def _sources(count: int) -> Iterator[Source]:
    for start in range(0, count, corpus.SECTIONS_IN_A_MANUAL):
        blocks = corpus.manual(start, min(corpus.SECTIONS_IN_A_MANUAL, count - start)).blocks
        for at, (heading, body) in enumerate(zip(blocks[::2], blocks[1::2], strict=True)):
            text = " ".join(GRAMMAR.get(word, word) for word in body.text.split())
            yield Source(start + at, start, None, heading.text, text)


def _measure(job: str, count: int) -> list[str]:
    sources = list(_sources(count))
    started = time.process_time()
    library = sift(sources)
    if job == "terms":
        found = len(find_candidates(library, lambda find: True))
    else:
        found = len(find_subjects(library.content, ClusterSettings()).subjects)
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return [job, f"{count:,}", f"{found:,}", f"{seconds:.1f}", f"{peak // 1024:,}"]


def run(options: Namespace) -> None:
    rows = []
    for count in sorted({min(10_000, options.sections), options.sections}):
        for job in ("terms", "clusters"):
            with ProcessPoolExecutor(1) as process:  # for its own peak of memory
                rows.append(process.submit(_measure, job, count).result())
    print_table("Discovery", ["Job", "Sections", "Found", "CPU seconds", "Peak MB"], rows)
