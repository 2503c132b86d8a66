from django.apps import AppConfig, apps
from django.contrib.admin import apps as admin


class PortalConfig(AppConfig):
    default = True
    name = "portal"
    verbose_name = "Site"

    def ready(self) -> None:
        apps.get_app_config("auth").verbose_name = "People"


class AdminConfig(admin.SimpleAdminConfig):
    default_site = "portal.workbench.admin_site.MilepostAdmin"
