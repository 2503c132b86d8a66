from django.contrib import admin

from ontology.models import Concept


@admin.register(Concept)
class ConceptAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    pass
