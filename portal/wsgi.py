import gc
import multiprocessing
import os
import threading

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
application = get_wsgi_application()
import_string("search.usage.counting.keep_flushing")()  # by name, as Django is set up only now

get_resolver().url_patterns  # noqa: B018  (loads the pages, so that the first visitor does not wait for that)
gc.freeze()
gc.set_threshold(5000)  # a page makes many objects, and nearly all are freed without the collector


def _end_with(server: multiprocessing.process.BaseProcess) -> None:
    """Or a `serve` that is killed would leave its web processes holding the port."""
    server.join()
    os._exit(0)


if server := multiprocessing.parent_process():
    threading.Thread(target=_end_with, args=[server], daemon=True).start()
