from django.apps import AppConfig
from django.contrib.admin import apps as admin
from django.contrib.auth import apps as auth


class PortalConfig(AppConfig):
    default = True
    name = "portal"
    verbose_name = "Site"


class AdminConfig(admin.SimpleAdminConfig):
    default_site = "portal.workbench.admin_site.MilepostAdmin"


class AuthConfig(auth.AuthConfig):
    verbose_name = "People"
