"""The page that asks a queue's questions, one at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from core.admin import signed_in
from core.errors import Refusal
from tagging.admin.narrowing import Narrowing, quality_page
from tagging.models import Batch
from tagging.review.questions import Queue, Receipt
from tagging.review.sitting import Sitting
from tagging.review.tags import TagQueue

AHEAD = 6  # questions in the page, so that the next is there before the server has answered
MOST_SITTINGS = 8  # in a session
AT_WORK = timedelta(minutes=3)  # since someone's last answer

Answering = Callable[[Sitting, str], Receipt]


def tag_queue(request: HttpRequest) -> HttpResponse:
    narrowing = Narrowing.of(request)
    queue = TagQueue(signed_in(request), scope=narrowing.scope)
    return ask(request, queue, f"tags?{narrowing.query}", "queue", title="Review queue", narrowing=narrowing)


def ask(
    request: HttpRequest, queue: Queue, name: str, template: str, answering: Answering | None = None, **context: Any
) -> HttpResponse:
    """`name` tells it from other queues. `answering` is for answers that take more than a key."""
    is_fetched, said, warning = "X-Requested-With" in request.headers, "", ""
    with _sitting(request, name) as sitting:
        if request.method == "POST":
            try:
                said, warning = _act(request, queue, sitting, answering)
            except Refusal as refusal:
                warning = str(refusal)
            if not is_fetched:
                if warning:
                    messages.warning(request, warning)
                return redirect(request.get_full_path())
        waiting = sitting.waiting(queue)
        ids = sitting.next_of(waiting, *_place_among_those_at_work(request))
        skipped = len({*waiting.urgent, *waiting.others}.intersection(sitting.skipped))
    deck = {"queue": queue, "questions": queue.questions(ids[:AHEAD]), "left": waiting.count - skipped}
    context |= deck | {"skipped": skipped, "may_undo": bool(sitting.steps), "said": said, "warning": warning}
    if is_fetched:
        return render(request, "admin/tagging/quality/deck.html", context)
    return quality_page(request, template, **context)


def _act(request: HttpRequest, queue: Queue, sitting: Sitting, answering: Answering | None) -> tuple[str, str]:
    """What was done, and any warning."""
    question, answer = request.POST.get("question", "")[:40], request.POST.get("answer", "")
    if answer == "undo":
        sitting.undo(queue)
        return "Undone.", ""
    if answer == "skip":
        sitting.skip(question)
        return "Skipped.", ""
    if answer == "unskip":
        sitting.skipped = []
        return "", ""
    receipt = answering(sitting, question) if answering else sitting.answer(queue, question, answer)
    return f"{receipt.summary}.", receipt.warning


@contextmanager
def _sitting(request: HttpRequest, name: str) -> Iterator[Sitting]:
    sittings = dict(request.session.get("sittings", {}))
    yield (sitting := Sitting(**sittings.pop(name, {})))
    if request.method == "POST":
        request.session["sittings"] = dict([*sittings.items(), (name, asdict(sitting))][-MOST_SITTINGS:])


def _place_among_those_at_work(request: HttpRequest) -> tuple[int, int]:
    me, since = request.user.get_username(), timezone.now() - AT_WORK
    latest = Batch.objects.filter(name="").order_by("-pk").values_list("who", "when")[:100]
    people = sorted({me, *(who for who, when in latest if when > since)})
    return people.index(me), len(people)
