"""A large library of generated manuals: `python -m benchmarks.corpus SECTIONS` fills the site in MILEPOST_HOME.

Words follow Zipf's law over 50,000 made-up ones, with the ontology's labels strewn among them.
"""

import os
import random
import sys
import time
from itertools import accumulate, product

from manuals.reading.blocks import Block, Cover, Document

SECTIONS_IN_A_MANUAL = 1000
LABELS_IN_A_SECTION = 6
_SYLLABLES = [start + vowel + end for start, vowel, end in product("bcdfglmnprtv", "aeiou", ("", "n", "r"))]
WORDS = list(
    dict.fromkeys("".join(random.Random(n).choices(_SYLLABLES, k=1 + len(str(n)) // 2)) for n in range(52_000))
)
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def manual(number: int, sections: int, labels: list[str]) -> Document:
    chance = random.Random(number)
    popularity = _ZIPF[: len(labels)]
    blocks = []
    for index in range(sections):
        parts = [index // 100 + 1, index % 100 // 10, index % 10]
        level = 3 if parts[2] else 2 if parts[1] else 1
        title = " ".join(chance.choices(WORDS, cum_weights=_ZIPF, k=3)).title()
        blocks.append(Block("heading", title, level=level, number=".".join(map(str, parts[:level]))))
        words = chance.choices(WORDS, cum_weights=_ZIPF, k=chance.randint(50, 450))
        for label in chance.choices(labels, cum_weights=popularity, k=LABELS_IN_A_SECTION):
            words.insert(chance.randrange(len(words)), label)
        text = " ".join(" ".join(words[at : at + 18]) + "." for at in range(0, len(words), 18))
        blocks.append(Block("paragraph", text, f"<p>{text}</p>"))
    return Document(blocks, Cover(year=2000 + number % 25))


def main(sections: int) -> None:
    """Prints the seconds that tagging and indexing took."""
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    django.setup()
    from django.db import transaction

    from manuals.drafting import Destination
    from manuals.importing import store_files
    from manuals.models import SourceFile
    from manuals.sections import OutlinedFile
    from ontology.revisions import current_graph
    from portal import pipeline

    labels = [node.label for node in current_graph().nodes.values()]
    random.Random(0).shuffle(labels)
    for number, start in enumerate(range(0, sections, SECTIONS_IN_A_MANUAL)):
        document = manual(number, min(SECTIONS_IN_A_MANUAL, sections - start), labels)
        with transaction.atomic():
            source = SourceFile.objects.create(name=f"{number}.pdf", sha256=str(number))
            store_files([OutlinedFile(source, document)], Destination(f"Generated manual {number}"), None, publish=True)
    started = time.perf_counter()
    pipeline.catch_up()
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(int(sys.argv[1]))
