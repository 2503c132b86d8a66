"""Clearing away what only failed jobs, old sessions and abandoned previews have left."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core.jobs import uploads
from core.jobs.control import forget_old_jobs
from core.models import Job
from core.storage import delete_folder, files_under
from manuals.editing import delete_sources
from manuals.models import SourceFile
from portal.access.throttling import forget_old_knocks

GRACE = timedelta(days=1)  # for an upload whose preview is being looked at


def tidy() -> None:
    now = timezone.now()
    forget_old_knocks()
    forget_old_jobs()
    Session.objects.filter(expire_date__lt=now).delete()
    needing = Job.objects.filter(Q(state__in=Job.GOING) | Q(state__in=Job.STOPPED, can_retry=True))
    arguments = list(needing.values_list("arguments", flat=True))
    unclaimed = SourceFile.objects.filter(edition=None, added__lt=now - GRACE)
    with transaction.atomic():
        delete_sources(unclaimed.exclude(pk__in=[pk for it in arguments for pk in it.get("sources", ())]))
    kept = {it.get("upload") for it in arguments}
    folders = {name.rpartition("/")[0]: name for name in files_under(uploads.FOLDER)}
    for folder, name in folders.items():
        if folder not in kept and default_storage.get_modified_time(name) < now - GRACE:
            delete_folder(folder)
