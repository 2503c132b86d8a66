from django.db import models


class Section(models.Model):
    """Everything that is indexed is ready in one row, so that indexing needs no join."""

    url = models.TextField()
    number = models.TextField()
    title = models.TextField()
    body = models.TextField()
    manual = models.TextField()
    place = models.TextField()
    concepts = models.JSONField()  # with their ancestors
    # The top concepts of each facet. Counting these alone is the least that the rail can cost.
    discipline = models.JSONField()
    element = models.JSONField()
    material = models.JSONField()
    phase = models.JSONField()

    def __str__(self) -> str:
        return self.title

    @property
    def text(self) -> str:
        return f"{self.number} {self.title}\n{self.body}"
