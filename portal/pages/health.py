"""For load balancers and monitors. They need no sign-in, and so say only what works and what does not."""

import logging
import shutil
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from core.jobs.control import is_unattended
from search import indexing

log = logging.getLogger(__name__)

LEAST_ROOM = 200 * 1024**2  # bytes


def _database() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def _redis() -> bool:
    from redis import Redis

    with Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2) as redis:
        return bool(redis.ping())


def _passes(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except Exception as fault:
        log.warning("A health check failed: %r", fault)
        return False


@login_not_required
@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    """Whether this web process can serve pages, which it can without the search engine."""
    is_well = _passes(_database)
    return HttpResponse("ok\n" if is_well else "failing\n", "text/plain", 200 if is_well else 503)


@login_not_required
@never_cache
def everything(request: HttpRequest) -> HttpResponse:
    checks = {
        "database": _database,
        "search": lambda: indexing.indexed_count() >= 0,
        **({"redis": _redis} if settings.REDIS_URL else {}),
        "workers": lambda: not is_unattended(),
        "disk": lambda: shutil.disk_usage(settings.HOME).free > LEAST_ROOM,
    }
    found = {name: "ok" if _passes(check) else "failing" for name, check in checks.items()}
    return JsonResponse(found, status=503 if "failing" in found.values() else 200)


urlpatterns = [path("health/", alive, name="health"), path("health/all/", everything)]
