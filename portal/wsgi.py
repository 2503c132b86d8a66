import multiprocessing
import os
import threading

from django.core.wsgi import get_wsgi_application
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
application = get_wsgi_application()
import_string("search.usage.counting.keep_flushing")()  # by name, as Django is set up only now


def _end_with(server: multiprocessing.process.BaseProcess) -> None:
    """Or a `serve` that is killed would leave its web processes holding the port."""
    server.join()
    os._exit(0)


if server := multiprocessing.parent_process():
    threading.Thread(target=_end_with, args=[server], daemon=True).start()
