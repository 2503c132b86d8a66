from django.conf import settings
from django.db import models


class Token(models.Model):
    """Lets a program act as a user."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)  # of the secret, which is not kept
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField()

    class Meta:
        default_permissions = ("view", "delete")
        ordering = ["-pk"]
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name


class Knock(models.Model):
    """A wrong password, or a request for a new one, as one of the limits on those counts it."""

    counter = models.CharField(max_length=64, db_index=True)  # a hash, since people type passwords as their names
    when = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"A knock at {self.when}"
