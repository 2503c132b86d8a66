"""Editing the agency's name, look, home and help pages, and menu."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from core.admin import WithHistory, signed_in
from manuals.admin.rich_text import RichText
from portal.branding import DEFAULT_MENU, as_logo, save_site
from portal.models import MenuLink, Site


class SiteForm(forms.ModelForm):  # type: ignore[type-arg]
    new_logo = forms.ImageField(label="Logo", required=False, help_text="PNG or JPEG. It is shown on the colour above.")
    no_logo = forms.BooleanField(label="Go back to the standard logo", required=False)

    class Meta:
        model = Site
        fields = ["name", "needs_sign_in", "colour", "new_logo", "no_logo", "home_heading", "home_text", "help_text"]
        widgets = {"colour": forms.ColorInput, "home_text": RichText, "help_text": RichText}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["help_text"] = self.instance.help_text or render_to_string("parts/help.html")


class MenuInline(admin.TabularInline):  # type: ignore[type-arg]
    model = MenuLink
    extra = 1
    verbose_name_plural = "Menu"

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if field := super().formfield_for_dbfield(db_field, request, **kwargs):
            field.widget.attrs["aria-label"] = field.label
        return field

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("portal.change_site")

    has_add_permission = has_delete_permission = has_change_permission


@admin.register(Site)
class SiteAdmin(WithHistory):
    form = SiteForm
    inlines = [MenuInline]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        with transaction.atomic():
            site, is_new = Site.objects.get_or_create(pk=1)
            for position, (label, address) in enumerate(DEFAULT_MENU * is_new, 1):
                site.menu.create(label=label, address=address, position=position)
        return redirect("admin:portal_site_change", site.pk)

    def save_model(self, request: HttpRequest, obj: Site, form: SiteForm, change: bool) -> None:
        if picture := form.cleaned_data["new_logo"]:
            obj.logo = as_logo(picture)
        elif form.cleaned_data["no_logo"]:
            obj.logo = b""
        if "help_text" not in form.changed_data:  # so that the standard help goes on following the product
            obj.help_text = Site.objects.get().help_text
        save_site(obj, signed_in(request))
