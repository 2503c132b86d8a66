"""The agency's name, look and menu, as every page needs them."""

import time
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from typing import IO

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from core.history import record
from core.queries import Watched
from manuals.reading.plain import cleaned
from portal.access.roles import has_tools
from portal.models import DEFAULT_COLOUR, Site

DEFAULT_MENU = [("Glossary", "/glossary/"), ("Help", "/help/")]
LOGO_SIZE = (480, 120)  # pixels: three times what is shown

_REVISION = Watched(lambda: Site.objects.values_list("revision"))


@dataclass(frozen=True)
class Branding:
    site: Site
    menu: list[tuple[str, str]]
    logo_url: str
    stylesheet_url: str  # empty with the standard colour


def current_branding() -> Branding:
    return _branding(next((revision for (revision,) in _REVISION.rows()), None))


@lru_cache(maxsize=1)
def _branding(revision: int | None) -> Branding:
    stored = Site.objects.first()
    site, version = stored or Site(), {"v": str(revision)}
    return Branding(
        site=site,
        menu=list(stored.menu.values_list("label", "address")) if stored else DEFAULT_MENU,
        logo_url=reverse("logo", query=version) if site.logo else static("milepost/logo.svg"),
        stylesheet_url=reverse("colours", query=version) if site.colour != DEFAULT_COLOUR else "",
    )


def context(request: HttpRequest) -> dict[str, object]:
    return {"branding": SimpleLazyObject(current_branding), "has_tools": lambda: has_tools(request.user)}


def save_site(site: Site, user: User | None) -> None:
    """Call this in the transaction that stores its menu too."""
    site.home_text, site.help_text = cleaned(site.home_text), cleaned(site.help_text)
    site.revision = time.time_ns() // 1000
    before = Site.objects.values("name", "needs_sign_in", "colour", "home_heading", "home_text", "help_text").first()
    site.save()
    record(user, site, "Changed the site's settings", before)


def as_logo(picture: IO[bytes]) -> bytes:
    from PIL import Image

    image = Image.open(picture).convert("RGBA")
    image.thumbnail(LOGO_SIZE)
    png = BytesIO()
    image.save(png, "PNG")
    return png.getvalue()
