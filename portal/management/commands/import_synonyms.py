from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.errors import Refusal
from core.text.decoding import decode
from portal.management.base import MilepostCommand
from search.query.synonym_files import rules_in
from search.synonyms import import_synonyms


class Command(MilepostCommand):
    help = "Add search synonyms from a file in the format of Solr's synonyms.txt."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="show the rules and store nothing")

    def handle(self, *, path: Path, dry_run: bool, **_: Any) -> None:
        if not path.is_file():
            raise Refusal(f"{path}: there is no such file.")
        rules = rules_in(decode(path.read_bytes(), path.name))
        self.stdout.write("\n".join(map(str, rules)) if dry_run else import_synonyms(rules, path.name, None))
