from typing import Any

from portal.management.base import MilepostCommand
from search.synonyms import exported_synonyms


class Command(MilepostCommand):
    help = "Print the search synonyms in the format of Solr's synonyms.txt."

    def handle(self, **_: Any) -> None:
        self.stdout.write(exported_synonyms(), ending="")
