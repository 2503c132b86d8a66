"""Making an empty data folder or database into a working site."""

import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from portal.access.roles import create_roles


def set_up_database() -> None:
    with FileLock(settings.HOME / "set-up.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
        create_roles()


def create_first_admin() -> str | None:
    """The password, if there was no account yet. It is stored only as a hash, so it can be shown only now."""
    if User.objects.exists():
        return None
    password = secrets.token_urlsafe(12)
    User.objects.create_superuser("admin", password=password)
    return password
