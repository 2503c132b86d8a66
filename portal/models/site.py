from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

DEFAULT_COLOUR = "#0b4f3a"
LEAST_CONTRAST = 4.5  # WCAG's for text


def validate_colour(colour: str) -> None:
    RegexValidator(r"\A#[0-9a-fA-F]{6}\Z", "Write the colour as #rrggbb.")(colour)
    channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    luminance = sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))
    if 0.9 / (luminance + 0.05) < LEAST_CONTRAST:  # against the palest tint that it is shown on
        raise ValidationError("Text in or on this colour would be hard to read. Choose a darker one.")


class Site(models.Model):
    """The agency's name and look. There is one row, or none until someone changes them."""

    name = models.CharField(max_length=80, default="Milepost")
    colour = models.CharField(max_length=7, default=DEFAULT_COLOUR, validators=[validate_colour])
    logo = models.BinaryField(default=b"")  # a small PNG
    home_heading = models.CharField(max_length=200, default="Find it in the manuals")
    home_text = models.TextField(blank=True, help_text="Shown above the list of manuals.")
    help_text = models.TextField("help page", blank=True, help_text="Leave it empty for the standard help.")
    needs_sign_in = models.BooleanField(
        "everything needs a sign-in",
        default=False,
        help_text="Visitors without an account then see only the sign-in page.",
    )
    revision = models.BigIntegerField(default=0, editable=False)

    class Meta:
        default_permissions = ("change",)
        verbose_name = verbose_name_plural = "settings"

    def __str__(self) -> str:
        return self.name


class MenuLink(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="menu")
    label = models.CharField(max_length=40)
    address = models.CharField(
        max_length=500,
        validators=[RegexValidator(r"\A(/(?![/\\])|https?://|mailto:)\S*\Z", "Start with /, https:// or mailto:.")],
    )
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        default_permissions = ()
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.label
