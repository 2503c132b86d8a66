import gc

from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = "Site activity"

    def ready(self) -> None:
        gc.set_threshold(100_000)  # or jobs would spend a fifth of their time looking for cycles in the ontology
