"""The `milepost` command, which is also manage.py."""

import io
import os
import signal
import sys

# These must work on a database as it is, or need none.
_WITHOUT_SET_UP = {"help", "version", "check", "makemigrations", "migrate", "showmigrations", "sqlmigrate", "restore"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # also into a file on Windows, where ³ or “ may have no code
    import django
    from django.core.management import execute_from_command_line, get_commands

    django.setup()
    command, *arguments = sys.argv[1:] or ["help"]
    only_reads_files = command == "import_manual" and "--dry-run" in arguments
    if command in get_commands().keys() - _WITHOUT_SET_UP and not only_reads_files and "--help" not in arguments:
        from portal.site_setup import set_up_database

        set_up_database()
    # Being told to stop, or losing the terminal, cleans up as Ctrl+C does.
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:  # not under nohup
            signal.signal(signal.Signals[name], signal.default_int_handler)
    try:
        execute_from_command_line()
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit("Stopped.")
    except BrokenPipeError:  # as after `| head`
        os._exit(1)
