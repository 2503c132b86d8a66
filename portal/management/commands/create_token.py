from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from core.errors import Refusal
from portal.access.tokens import create_token
from portal.management.base import MilepostCommand


class Command(MilepostCommand):
    help = "Print a new API token for an account, such as one that has no password and is only for a program."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument("--name", default="Made by a command", help="what it is for")
        parser.add_argument("--days", type=int, default=365, help="until it expires (default: 365)")

    def handle(self, *, username: str, name: str, days: int, **_: Any) -> None:
        if (owner := User.objects.filter(username=username).first()) is None:
            raise Refusal(f"There is no account called “{username}”.")
        self.stdout.write(create_token(owner, name, days, None))
