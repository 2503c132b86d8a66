"""The addresses of the pages on content types, fields, values, registers and links, and who may open each."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse

from records.models import FoundValue, Linkage, RecordModel, Register, StoredField
from tagging.admin.quality import JUDGES, Pages

TRAINERS = ("records.add_recordmodel",)
EDITORS = ("records.change_storedfield",)
KEEPERS = ("records.add_register",)
LINKERS = ("records.add_linkage",)


def page(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(request, f"admin/records/{template}.html", admin.site.each_context(request) | context)


class RecordPages(Pages):
    package = "records.admin"


@admin.register(RecordModel)
class TypesAdmin(RecordPages):
    pages = [
        ("", "records_recordmodel_changelist", "types.overview", (*TRAINERS, *JUDGES)),
        ("start/", "start_types", "types.start", ("ontology.add_concept",)),
        ("label/", "label_records", "types.label", JUDGES),
        ("train/", "train_types", "types.train", TRAINERS),
        ("cell/", "confusion_cell", "types.cell", (*TRAINERS, *JUDGES)),
        ("queue/", "type_queue", "types.queue", JUDGES),
    ]


@admin.register(StoredField)
class FieldsAdmin(RecordPages):
    pages = [
        ("", "records_storedfield_changelist", "fields.overview", (*EDITORS, "records.view_storedfield")),
        ("add/", "new_field", "fields.edit", EDITORS),
        ("<int:pk>/", "edit_field", "fields.edit", EDITORS),
        ("<int:pk>/delete/", "delete_field", "fields.delete", EDITORS),
        ("ready/", "ready_field", "fields.add_ready", EDITORS),
        ("groups/add/", "new_group", "fields.edit_group", EDITORS),
        ("groups/<int:pk>/", "edit_group", "fields.edit_group", EDITORS),
        ("import/", "import_fields", "fields.upload", EDITORS),
        ("fields.yaml", "export_fields", "fields.download", (*EDITORS, "records.view_storedfield")),
    ]


@admin.register(FoundValue)
class ValuesAdmin(RecordPages):
    pages = [
        ("", "records_foundvalue_changelist", "values.queue", JUDGES),
        ("missing/", "missing_values", "values.missing", (*JUDGES, *EDITORS)),
        ("quality/", "value_quality", "values.quality", (*JUDGES, *EDITORS, *TRAINERS)),
        ("train/", "train_fields", "values.train", TRAINERS),
        ("values.csv", "values_csv", "values.export", (*JUDGES, *EDITORS)),
    ]


@admin.register(Register)
class RegistersAdmin(RecordPages):
    pages = [
        ("", "records_register_changelist", "registers.overview", (*KEEPERS, "records.view_register")),
        ("import/", "import_register", "registers.upload", KEEPERS),
        ("<int:pk>/", "register_rows", "registers.rows", (*KEEPERS, "records.view_register")),
        ("<int:pk>/delete/", "delete_register", "registers.delete", ("records.delete_register",)),
    ]


@admin.register(Linkage)
class LinksAdmin(RecordPages):
    pages = [
        ("", "records_linkage_changelist", "links.overview", (*LINKERS, "records.view_linkage")),
        ("<int:pk>/", "linkage", "links.linkage", (*LINKERS, "records.view_linkage")),
        ("<int:pk>/queue/", "link_queue", "links.queue", LINKERS),
        ("<int:pk>/links.csv", "links_csv", "links.export", (*LINKERS, "records.view_linkage")),
        ("<int:pk>/delete/", "delete_linkage", "links.delete", ("records.delete_linkage",)),
    ]
