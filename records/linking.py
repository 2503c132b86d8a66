"""Linking two registers, and people's decisions on pairs of their rows."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Abs
from django.urls import reverse

from core.errors import Refusal
from core.history import name_of, record
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.models import Job
from core.queries import among, insert_rows
from core.text.tables import read_table
from ontology.exchange.cells import yes_or_no
from ontology.exchange.vocabulary import counted, summary
from records.linkage.thresholds import threshold_for
from records.models import Link, Linkage, LinkDecision, Register, Row
from tagging.models import Batch

WORTH_A_LOOK = 0.1  # the least score that is stored
Pair = tuple[int, int]  # of rows' ids


@transaction.atomic
def add_linkage(left: Register, right: Register, user: User | None) -> Linkage:
    """Or the one that there is."""
    if left == right:
        raise Refusal("Choose two different registers.")
    linkage, is_new = Linkage.objects.get_or_create(left=left, right=right)
    if is_new:
        record(user, linkage, f"Added the linkage {linkage}")
    return linkage


@transaction.atomic
def delete_linkage(linkage: Linkage, user: User | None) -> None:
    record(user, linkage, f"Deleted the linkage {linkage}")
    linkage.delete()


@transaction.atomic
def set_precision(linkage: Linkage, precision: float, user: User | None) -> None:
    linkage = Linkage.objects.select_for_update().get(pk=linkage.pk)
    linkage.precision, linkage.threshold = precision, threshold_for(precision, linkage.report.get("trial", []))
    linkage.save(update_fields=["precision", "threshold"])
    record(user, linkage, f"Set the precision of {linkage} to {precision:.1%}")


def start_linking(linkage: Linkage, user: User | None, here: bool = False) -> Job:
    waiting = Job.objects.filter(kind="link", user=user, arguments={"linkage": linkage.pk}, state=Job.State.QUEUED)
    return (not here and waiting.first()) or enqueue(
        "link", f"Link {linkage}", {"linkage": linkage.pk}, user, here=here
    )


def follow_register(register: Register) -> None:
    for linkage in Linkage.objects.filter(Q(left=register) | Q(right=register)):
        start_linking(linkage, None)


def run_linking(attempt: Attempt) -> bool:
    import numpy as np

    from records.linkage.candidates import Pairs
    from records.linkage.linking import Known, link

    if not (linkage := Linkage.objects.filter(pk=attempt.job.arguments["linkage"]).first()):
        raise Refusal("The linkage has been deleted.")
    attempt.report(0, "Reading the registers")
    (lefts, left), (rights, right) = _columns(linkage.left), _columns(linkage.right)
    places = [{pk: at for at, pk in enumerate(ids)} for ids in (lefts, rights)]
    decided = [
        (places[0][a], places[1][b], it)
        for (a, b), it in decisions_in(linkage).items()
        if a in places[0] and b in places[1]
    ]
    columns = np.array(decided, np.int64).reshape(-1, 3).T
    found = link(left, right, Known(Pairs(columns[0], columns[1]), columns[2] > 0), report=attempt.report)
    kept = found.scores >= WORTH_A_LOOK
    scored = zip(
        *(it[kept].tolist() for it in (found.pairs.left, found.pairs.right, found.scores.clip(0, 0.9999))), strict=True
    )
    report = {
        "columns": found.column_pairs,
        "compared": len(found.pairs),
        "kept": asdict(found.kept),
        "several": found.several,
        "trial": [(round(score, 4), truth) for score, truth in found.learned.trial] if found.learned else [],
        "importances": list(found.learned.importances.items()) if found.learned else [],
    }
    with attempt.writing():
        if not (linkage := Linkage.objects.select_for_update().filter(pk=linkage.pk).first()):
            raise Refusal("The linkage has been deleted.")
        linkage.links.all().delete()
        rows = ((linkage.pk, lefts[a], rights[b], round(score, 4)) for a, b, score in scored)
        insert_rows(Link, ["linkage_id", "left_id", "right_id", "score"], rows)
        linkage.report, linkage.threshold = report, threshold_for(linkage.precision, report["trial"])  # type: ignore[arg-type]
        linkage.save(update_fields=["report", "threshold"])
        links, doubtful = links_of(linkage), doubtful_pairs(linkage).count()
        result = f"{linkage}: {counted(len(links), 'link')}, and {counted(doubtful, 'pair')} to review"
        record(attempt.job.user, linkage, f"Linked {result}")
        attempt.conclude(
            {"summary": result, "next": {"url": reverse("admin:linkage", args=[linkage.pk]), "label": "See the links"}}
        )
    return False


def _columns(register: Register) -> tuple[list[int], dict[str, list[str]]]:
    rows = dict(register.cells_by_row())
    return list(rows), {name: [it.get(name, "") for it in rows.values()] for name in register.columns}


def decisions_in(linkage: Linkage) -> dict[Pair, bool]:
    decisions = LinkDecision.in_effect().filter(left__register=linkage.left_id, right__register=linkage.right_id)
    return {(left, right): match for left, right, match in decisions.values_list("left", "right", "match")}


def links_of(linkage: Linkage) -> dict[Pair, float | None]:
    """With no score where a person made them."""
    made: dict[Pair, float | None] = {pair: None for pair, match in decisions_in(linkage).items() if match}
    sure = _open_pairs(linkage).filter(score__gte=linkage.threshold).values_list("left", "right", "score")
    return made | {(left, right): score for left, right, score in sure}


def doubtful_pairs(linkage: Linkage) -> QuerySet[Link]:
    """The most uncertain first."""
    undecided = _open_pairs(linkage)
    doubtful = undecided.filter(score__lt=linkage.threshold)
    if not linkage.report.get("several"):
        doubtful = doubtful.exclude(left__in=undecided.filter(score__gte=linkage.threshold).values("left"))
    return doubtful.order_by(Abs(F("score") - 0.5), "left_id", "right_id")


def _open_pairs(linkage: Linkage) -> QuerySet[Link]:
    """Those that nobody has decided on, or ruled out by giving the row its one link."""
    is_decided = Exists(LinkDecision.in_effect().filter(left=OuterRef("left"), right=OuterRef("right")))
    taken = [] if linkage.report.get("several") else [left for (left, _), it in decisions_in(linkage).items() if it]
    return linkage.links.exclude(is_decided).exclude(left__in=among(taken))


@transaction.atomic
def decide_pairs(pairs: dict[Pair, bool], user: User | None, summary: str) -> Batch:
    batch = Batch.objects.create(who=name_of(user))
    insert_rows(
        LinkDecision,
        ["left_id", "right_id", "match", "batch_id"],
        ((*pair, it, batch.pk) for pair, it in pairs.items()),
    )
    record(user, batch, summary)
    return batch


def import_pairs(data: bytes, name: str, linkage: Linkage, user: User | None) -> list[str]:
    """A table with the two rows' keys under `left` and `right`, and maybe yes or no under `match`. Gives warnings."""
    keys, pairs, unknown = [_keys(linkage.left), _keys(linkage.right)], {}, []
    for row in read_table(data, name, ["left", "right"]):
        left, right = (side.get(_plain_key(row.cells[it])) for side, it in zip(keys, ("left", "right"), strict=True))
        match = yes_or_no(row.cells, "match", True, f"{name}, {row.place}")
        if left and right:
            pairs[left, right] = match
        else:
            unknown.append(row.place)
    warnings = summary("Left out, as a key is in no row or in several", unknown)
    if not pairs:
        raise Refusal(" ".join([f"{name} has no pair of keys from “{linkage.left}” and “{linkage.right}”.", *warnings]))
    decide_pairs(pairs, user, f"Imported {counted(len(pairs), 'known pair')} for {linkage} from {name}")
    return warnings


def _plain_key(key: str) -> str:
    return key.casefold().lstrip("0")  # which a spreadsheet drops


def _keys(register: Register) -> dict[str, int | None]:
    if not register.key_column:
        raise Refusal(f"“{register}” has no key column, so a table cannot name its rows. Import it again with one.")
    keys: dict[str, int | None] = {}
    for pk, key in register.present_rows.exclude(key="").values_list("pk", "key"):
        keys[_plain_key(key)] = None if _plain_key(key) in keys else pk
    return keys


def link_table(linkage: Linkage) -> tuple[list[str], Iterator[list[object]]]:
    """The header and the rows: each link with all the cells of both its rows."""
    registers = linkage.left, linkage.right

    def rows(links: Iterable[tuple[Pair, float | None]]) -> Iterator[list[object]]:
        waiting = iter(links)
        while some := list(islice(waiting, 2000)):
            present = Row.objects.filter(pk__in=among(it for pair, _ in some for it in pair), present=True)
            cells = dict(present.values_list("pk", "cells"))
            for pair, score in (it for it in some if it[0][0] in cells and it[0][1] in cells):
                own = [cells[pk].get(name, "") for pk, it in zip(pair, registers, strict=True) for name in it.columns]
                yield [*own, "" if score is None else score, "person" if score is None else "model"]

    header = [f"{it}: {name}" for it in registers for name in it.columns]
    return [*header, "score", "linked by"], rows(sorted(links_of(linkage).items()))
