from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from core.admin import WithHistory, admin_page, signed_in
from core.errors import Refusal
from core.text.decoding import decode
from search.models.synonyms import SynonymRule
from search.query.synonym_files import Rule, rule_in, rules_in, terms_in, written
from search.synonyms import delete_synonym_rule, exported_synonyms, import_synonyms, save_synonym_rule

LARGEST_FILE = 10 * 1024**2


class RuleForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = SynonymRule
        fields = ["terms", "finds"]
        widgets = dict.fromkeys(fields, forms.Textarea({"rows": 2, "class": "vLargeTextField"}))

    def clean(self) -> None:
        super().clean()
        try:
            rule = rule_in(str(Rule(*(terms_in(self.cleaned_data.get(name, "")) for name in self.Meta.fields))))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        self.cleaned_data.update(terms=written(rule.terms), finds=written(rule.finds))


class SynonymFileForm(forms.Form):
    file = forms.FileField(help_text="In the format of Solr's synonyms.txt. The rules that are here stay.")

    def clean_file(self) -> list[Rule]:
        file = self.cleaned_data["file"]
        try:
            if file.size > LARGEST_FILE:
                raise Refusal(f"The file can be {LARGEST_FILE // 1024**2} MB at most.")
            return rules_in(decode(file.read(), file.name))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


@admin.register(SynonymRule)
class SynonymRuleAdmin(WithHistory):
    form = RuleForm
    list_display = ["terms", "finds"]
    search_fields = ["terms", "finds"]

    def save_model(self, request: HttpRequest, obj: SynonymRule, form: Any, change: bool) -> None:
        save_synonym_rule(obj, signed_in(request))

    def delete_model(self, request: HttpRequest, obj: SynonymRule) -> None:
        delete_synonym_rule(obj, signed_in(request))

    def get_urls(self) -> list[URLPattern]:
        return [
            path("import/", self.admin_site.admin_view(self.import_view), name="import_synonyms"),
            path("export/", self.admin_site.admin_view(self.export_view), name="export_synonyms"),
            *super().get_urls(),
        ]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = SynonymFileForm(request.POST, request.FILES) if request.method == "POST" else SynonymFileForm()
        if not form.is_valid():
            return admin_page(self, request, "admin/upload.html", title="Import search synonyms", form=form)
        messages.success(
            request, import_synonyms(form.cleaned_data["file"], str(request.FILES["file"]), signed_in(request))
        )
        return redirect("admin:search_synonymrule_changelist")

    def export_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        download = {"Content-Disposition": 'attachment; filename="synonyms.txt"'}
        return HttpResponse(exported_synonyms(), "text/plain; charset=utf-8", headers=download)
