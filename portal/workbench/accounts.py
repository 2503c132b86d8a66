"""Accounts, groups and tokens in the admin."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django import forms
from django.contrib import admin
from django.contrib.auth import admin as stock
from django.contrib.auth.models import Group, User
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from core.admin import ReadOnly, WithHistory, signed_in
from core.history import record
from portal.access.roles import ROLES
from portal.access.tokens import revoke_token
from portal.models import Token

admin.site.unregister([User, Group, EmailAddress, SocialAccount, SocialApp, SocialToken])


@admin.register(User)
class UserAdmin(stock.UserAdmin):  # type: ignore[type-arg]
    list_display = ["username", "email", "first_name", "last_name", "member_of", "is_active"]
    list_filter = ["groups", "is_active"]
    filter_horizontal = ["user_permissions"]
    readonly_fields = ["last_login", "date_joined"]
    add_fieldsets = [(None, {"fields": ["username", "email", "usable_password", "password1", "password2", "groups"]})]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email", "is_active", "groups"]}),
        ("Single permissions", {"classes": ["collapse"], "fields": ["is_superuser", "user_permissions"]}),
        (None, {"fields": ["last_login", "date_joined"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.prefetch_related("groups")

    @admin.display(description="roles and groups")
    def member_of(self, user: User) -> str:
        return ", ".join(["Superuser"] * user.is_superuser + sorted(it.name for it in user.groups.all()))

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "groups":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        purposes = format_html_join("", "<b>{}:</b> {}<br>", ((name, it.purpose) for name, it in ROLES.items()))
        return db_field.formfield(label="Roles and groups", widget=forms.CheckboxSelectMultiple, help_text=purposes)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        user = User.objects.get(pk=form.instance.pk)
        record(signed_in(request), user, f"Saved the account {user}: {self.member_of(user) or 'no role'}")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        doomed = [f"{it}, with their saved searches, bookmarks and tokens. Their decisions stay." for it in objs]
        return doomed, {"users": len(doomed)}, set(), []


@admin.register(Group)
class GroupAdmin(stock.GroupAdmin):
    list_display = ["name", "purpose", "members"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return Group.objects.annotate(size=Count("user")).order_by("name")

    def purpose(self, group: Group) -> str:
        return ROLES[group.name].purpose if group.name in ROLES else ""

    @admin.display(ordering="size")
    def members(self, group: Any) -> Any:
        return group.size

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["name", "purpose", "permissions"] if obj and obj.name in ROLES else ["name", "permissions"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """A role goes by its name. Permissions that are chosen here are added to its own."""
        return ["name", "purpose"] if obj and obj.name in ROLES else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.name in ROLES) and super().has_delete_permission(request, obj)


@admin.register(Token)
class TokenAdmin(ReadOnly, WithHistory):
    list_display = fields = ("name", "user", "created", "expires")
    list_select_related = ["user"]
    search_fields = ["name", "user__username"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("portal.delete_token")

    def delete_model(self, request: HttpRequest, obj: Token) -> None:
        revoke_token(obj, signed_in(request))
