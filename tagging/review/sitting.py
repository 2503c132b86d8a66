"""One person's way through a queue: what they have skipped, and what they can undo."""

from dataclasses import dataclass, field
from zlib import crc32

from core.errors import Refusal
from tagging.decisions import undo_batch
from tagging.models import Batch
from tagging.review.questions import Queue, Receipt, Waiting

MOST_SKIPPED = 500  # after that, the first of them come round again
MOST_UNDONE = 50
SHARED = 60  # questions at the head of the queue, which those who are at work divide between them


@dataclass
class Sitting:
    """It is kept in the session, so its values are those of JSON."""

    skipped: list[str] = field(default_factory=list)
    steps: list[tuple[str, int | None]] = field(default_factory=list)  # a question, and its batch unless skipped
    again: str = ""  # the question that was just undone

    def answer(self, queue: Queue, question: str, value: str) -> Receipt:
        if value not in [it.value for it in queue.answers]:
            raise Refusal("That is not one of the answers.")
        receipt = queue.answer(question, value)
        self.note(question, receipt.batch)
        return receipt

    def note(self, question: str, batch: int | None) -> None:
        self.steps, self.again = [*self.steps, (question, batch)][-MOST_UNDONE:], ""

    def skip(self, question: str) -> None:
        self.skipped = [*self.skipped, question][-MOST_SKIPPED:]
        self.note(question, None)

    def undo(self, queue: Queue) -> None:
        if not self.steps:
            raise Refusal("There is nothing to undo.")
        self.again, batch = self.steps.pop()
        self.skipped = [it for it in self.skipped if it != self.again]
        if batch is not None:
            undo_batch(Batch.objects.get(pk=batch), queue.user)

    def waiting(self, queue: Queue) -> Waiting:
        return queue.waiting(len(self.skipped) + SHARED)

    def next_of(self, waiting: Waiting, place: int = 0, people: int = 1) -> list[str]:
        """Each of several people begins with a share of their own, so that they seldom answer the same question."""
        skipped = set(self.skipped)
        parts = ([it for it in part if it not in skipped][:SHARED] for part in (waiting.urgent, waiting.others))
        ids = [it for part in parts for it in sorted(part, key=lambda it: crc32(it.encode()) % people != place)]
        return sorted(ids, key=lambda it: it != self.again)
