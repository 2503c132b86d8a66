from portal.models.access import Knock, Token
from portal.models.site import DEFAULT_COLOUR, MenuLink, Site

__all__ = ["DEFAULT_COLOUR", "Knock", "MenuLink", "Site", "Token"]
