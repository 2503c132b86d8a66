import json
import zlib
from functools import cached_property
from typing import Any

from django.db import models

from ontology.exchange.vocabulary import LONGEST_MARK, Vocabulary
from ontology.models.changes import Change
from ontology.terms import Term


class OntologyFile(models.Model):
    """What a file said when it was imported or exported. Its next version is compared with this."""

    name = models.TextField()
    iri = models.TextField(blank=True)  # of the ontology in it
    export = models.CharField(max_length=LONGEST_MARK, blank=True)  # its mark, if Milepost wrote it
    imported = models.BooleanField(default=True)
    created = models.DateTimeField(auto_now_add=True)
    change = models.ForeignKey(Change, models.CASCADE, null=True, related_name="+")  # none if it changed nothing
    follows = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # its earlier version
    content = models.BinaryField()  # compressed JSON
    axioms = models.BinaryField(null=True)  # compressed N-Triples

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]
        verbose_name_plural = "import and export"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, vocabulary: Vocabulary, name: str, **more: Any) -> "OntologyFile":
        terms = [term.as_json() for term in vocabulary.terms]
        content = json.dumps({"terms": terms, "facets": vocabulary.facets, "wider": vocabulary.wider})
        return cls(
            name=name,
            iri=vocabulary.iri,
            export=vocabulary.export,
            content=zlib.compress(content.encode(), 1),
            axioms=zlib.compress(vocabulary.axioms) if vocabulary.axioms else None,
            **more,
        )

    @classmethod
    def latest_imports(cls) -> list["OntologyFile"]:
        """The last version of each file whose import has been applied and not reverted, the newest first."""
        applied = Change.objects.filter(state=Change.State.APPLIED)
        reverted = set()
        for reversal, original in applied.exclude(reverts=None).order_by("-pk").values_list("pk", "reverts"):
            if reversal not in reverted:
                reverted.add(original)
        files = cls.objects.filter(imported=True).annotate(state=models.F("change__state")).defer("content", "axioms")
        latest, followed = [], set()
        for file in files:
            counts = file.state in (None, Change.State.APPLIED) and file.change_id not in reverted
            if counts and file.pk not in followed:
                latest.append(file)
            if counts or file.pk in followed:
                followed.add(file.follows_id)
        return latest

    @cached_property
    def said(self) -> Vocabulary:
        content = json.loads(zlib.decompress(self.content))
        return Vocabulary(list(map(Term.from_json, content["terms"])), content["facets"], wider=content["wider"])
