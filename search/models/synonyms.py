from django.db import models

from search.query.synonym_files import Rule, terms_in


class SynonymRule(models.Model):
    """For search alone: it tags nothing."""

    terms = models.TextField(help_text="With commas between them: luminaire, light, street light.")
    finds = models.TextField(
        "also find",
        blank=True,
        help_text="Leave this empty for terms that find each other. Otherwise they find these, but not the reverse.",
    )

    class Meta:
        ordering = ["terms"]
        verbose_name = "search synonym"

    def __str__(self) -> str:
        return str(self.rule)

    @property
    def rule(self) -> Rule:
        return Rule(terms_in(self.terms), terms_in(self.finds))
