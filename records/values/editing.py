"""Changing fields and groups."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from core import pending
from core.errors import Refusal
from core.history import record
from core.jobs.queue import pipeline_job
from core.models import Item, Job, Pending
from ontology.exchange.vocabulary import counted
from ontology.graph import Graph
from records.extraction.checking import check_field, check_group, check_ontology, naming
from records.extraction.fields import ExtractionOntology, Field, Group
from records.extraction.files import field_to_dict, group_to_dict
from records.models import Register, StoredField, StoredGroup
from records.values.schema import Schema, current_schema


@contextmanager
def _editing() -> Iterator[Schema]:
    """Editors take turns. What they leave is checked as a whole, and what it applies to is extracted again."""
    with transaction.atomic():
        Job.objects.select_for_update().get(pk=pipeline_job().pk)
        yield (before := current_schema())
        after = current_schema()
        check_ontology(after.ontology)
        differing = set(before.fields.values()) ^ set(after.fields.values())
        members = {
            it.field for group in set(before.groups.values()) ^ set(after.groups.values()) for it in group.members
        }
        extract_again([*differing, *(it for it in after.fields.values() if it.name in members)])


def extract_again(fields: Iterable[Field]) -> None:
    places, wanted = {it.applies_to for it in fields}, Q(pk__in=[])
    wanted |= Q(record__isnull=False) if places - {"manuals"} else Q()
    wanted |= Q(record__isnull=True) if places - {"records"} else Q()
    pending.queue(Pending.Stage.EXTRACT, Item.objects.filter(wanted).order_by("pk").values_list("pk", flat=True))


def follow_register(register: Register) -> None:
    schema = current_schema()
    extract_again(it for pk, it in schema.fields.items() if schema.stored[pk].register == register)


def follow_concepts(concepts: Iterable[int]) -> None:
    """One that is gone may have been in any facet."""
    schema = current_schema()
    facets = {node.facet if (node := schema.graph.nodes.get(it)) else None for it in concepts}
    extract_again(it for pk, it in schema.fields.items() if it.facet and facets & {None, schema.stored[pk].facet_id})


def save_field(field: Field, user: User | None, pk: int | None = None, seen: str = "") -> StoredField:
    """`seen` is the `repr` of the field as the editor was shown it."""
    with _editing() as schema:
        if pk and (pk not in schema.fields or seen not in ("", repr(schema.fields[pk]))):
            raise Refusal("Someone has changed or deleted this field since you opened it. Open it again.")
        if not pk and _named(field.name, schema):
            raise Refusal(f"There is a field called “{field.name}” already.")
        return _store(field, pk, schema, user)


def _named(name: str, schema: Schema) -> int | None:
    return next((pk for other, pk in schema.ids.items() if other.casefold() == name.casefold()), None)


def _store(field: Field, pk: int | None, schema: Schema, user: User | None) -> StoredField:
    check_field(field)
    gone = StoredField.objects.filter(deleted=True, name__iexact=field.name)
    stored = schema.stored[pk] if pk else gone.last() or StoredField()
    with naming("Field", field.name):
        stored.register = register_of(field)
        stored.content_types = [_type_named(it, schema.graph) for it in field.content_types]
        stored.facet_id = _facet_named(field.facet, schema.graph) if field.facet else None
    stored.name, stored.deleted = field.name, False
    stored.details = field_to_dict(replace(field, content_types=(), register="", facet=""))
    stored.save()
    before = field_to_dict(schema.fields[pk]) if pk else None
    record(user, stored, f"{'Changed' if pk else 'Added'} the field “{field.name}”", before, field_to_dict(field))
    return stored


def register_of(field: Field) -> Register | None:
    if not field.register:
        return None
    if not (register := Register.objects.filter(name__iexact=field.register).first()):
        raise Refusal(f"There is no register called “{field.register}”. Import it first.")
    for column in {field.column, *field.columns}.difference(register.columns):
        raise Refusal(f"“{register}” has no column “{column}”. It has {', '.join(register.columns[:30])}.")
    return register


def _type_named(name: str, graph: Graph) -> str:
    for node in graph.content_types.values():
        if node.label.casefold() == name.casefold():
            return node.term.iri
    raise Refusal(f"There is no content type called “{name}”.")


def _facet_named(name: str, graph: Graph) -> int:
    for facet, other in graph.facets.items():
        if other.casefold() == name.casefold():
            return facet
    raise Refusal(f"There is no facet called “{name}”.")


def delete_field(stored: StoredField, user: User | None) -> None:
    with _editing() as schema:
        for group in schema.groups.values():
            if any(it.field == stored.name for it in group.members):
                raise Refusal(f"“{stored}” is in the group “{group.name}”. Take it out of that first.")
        if field := schema.fields.get(stored.pk):
            StoredField.objects.filter(pk=stored.pk).update(deleted=True, register=None)
            record(user, stored, f"Deleted the field “{stored}”", field_to_dict(field))


def save_group(group: Group, user: User | None, pk: int | None = None) -> None:
    with _editing() as schema:
        if StoredGroup.objects.filter(name__iexact=group.name).exclude(pk=pk or 0).exists():
            raise Refusal(f"There is a group called “{group.name}” already.")
        _store_group(group, pk, schema, user)


def _store_group(group: Group, pk: int | None, schema: Schema, user: User | None) -> None:
    check_group(group, schema.ontology.fields)
    stored = StoredGroup(pk=pk, name=group.name, most=group.most)
    stored.members = [[schema.ids[it.field], it.fewest, it.most] for it in group.members]
    stored.constraints = [[schema.ids[it.left], it.relation, schema.ids[it.right]] for it in group.constraints]
    stored.save()
    before = group_to_dict(schema.groups[pk]) if pk in schema.groups and pk else None
    record(user, stored, f"{'Changed' if pk else 'Added'} the group “{group.name}”", before, group_to_dict(group))


def delete_group(pk: int, user: User | None) -> None:
    with _editing() as schema:
        if group := schema.groups.get(pk):
            record(user, StoredGroup(pk=pk), f"Deleted the group “{group.name}”", group_to_dict(group))
            StoredGroup.objects.filter(pk=pk).delete()


def import_fields(ontology: ExtractionOntology, user: User | None) -> str:
    """Fields and groups replace those of their names, and the others stay."""
    with _editing() as schema:
        for field in ontology.fields:
            _store(field, _named(field.name, schema), schema, user)
        schema = current_schema()
        groups = {it.name.casefold(): pk for pk, it in schema.groups.items()}
        for group in ontology.groups:
            _store_group(group, groups.get(group.name.casefold()), schema, user)
    return f"Imported {counted(len(ontology.fields), 'field')} and {counted(len(ontology.groups), 'group')}"
