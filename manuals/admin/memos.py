import re
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from core.admin import Deletion, signed_in
from core.visibility import visible_to
from manuals.admin.librarians import ForLibrarians
from manuals.catalogue import visible_editions
from manuals.memos import delete_memo, save_memo
from manuals.models import Edition, Memo

LARGEST_FILE = 100 * 1024**2


class EditionField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, edition: Edition) -> str:
        return f"{edition.manual}, {edition.label}"


class MemoForm(forms.ModelForm):  # type: ignore[type-arg]
    sections = forms.CharField(
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line, or with commas between: its number (3-2.1) or its address on this site.",
    )

    class Meta:
        model = Memo
        fields = ["edition", "sections", "title", "date", "summary", "file", "incorporated_in"]
        field_classes = {"edition": EditionField, "incorporated_in": EditionField}
        widgets = {"summary": forms.Textarea({"rows": 3}), "file": forms.FileInput}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            keys = self.instance.amendments.values_list("key", flat=True)
            names = dict(self.instance.edition.sections.filter(item__key__in=keys).values_list("item__key", "number"))
            self.initial["sections"] = "\n".join(f"{names.get(key, '')} /sections/{key}/".strip() for key in keys)

    def clean(self) -> None:
        super().clean()
        edition, later, file = map(self.cleaned_data.get, ("edition", "incorporated_in", "file"))
        if file and "file" in self.changed_data and file.size > LARGEST_FILE:
            self.add_error("file", f"A memo can be {LARGEST_FILE // 1024**2} MB at most.")
        if edition and later and (later.manual_id != edition.manual_id or later.rank <= edition.rank):
            self.add_error("incorporated_in", "Choose a later edition of the same manual.")
        if edition and "sections" in self.cleaned_data:
            names = filter(None, map(str.strip, re.split(r"[,;\n]", self.cleaned_data["sections"])))
            self.keys = {self._key(edition, name) for name in names}

    def _key(self, edition: Edition, name: str) -> str:
        address = re.search(r"/sections/(\w+)", name)
        if address and self.instance.pk and self.instance.amendments.filter(key=address[1]).exists():
            return address[1]
        number = re.sub(r"(?i)^section ", "", name)
        named = Q(item__key=address[1]) if address else Q(number__iexact=name) | Q(number__iexact=number)
        keys = list(edition.sections.filter(named).values_list("item__key", flat=True))
        if len(keys) != 1:
            cause = (
                "Several sections have that number: give its address." if keys else "This edition has no such section."
            )
            self.add_error("sections", f"{name}: {cause}")
        return keys[0] if keys else ""


@admin.register(Memo)
class MemoAdmin(ForLibrarians):
    form = MemoForm
    list_display = ["title", "date", "manual", "incorporated_in"]
    search_fields = ["title", "edition__manual__title"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request)

    has_delete_permission = has_add_permission

    def get_queryset(self, request: HttpRequest) -> QuerySet[Memo]:
        memos = Memo.objects.filter(edition__collection__in=visible_to(request.user))
        return memos.select_related("edition__manual", "incorporated_in")

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        editions = visible_editions(request.user).filter(partial=False).order_by("manual__title", "-rank")
        return super().formfield_for_foreignkey(db_field, request, **kwargs | {"queryset": editions})

    def manual(self, memo: Memo) -> str:
        return str(memo.edition.manual)

    def save_model(self, request: HttpRequest, obj: Memo, form: MemoForm, change: bool) -> None:
        save_memo(obj, form.keys, signed_in(request))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        return [str(memo) for memo in objs], {"memos": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Memo) -> None:
        delete_memo(obj, signed_in(request))
