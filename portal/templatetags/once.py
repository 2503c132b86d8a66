"""`{% once %}`: a part of a page that is rendered again only when the site's branding changes."""

from django import template
from django.template.base import Node, NodeList, Parser, Token
from django.template.context import Context

register = template.Library()


class Once(Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist
        self._last: tuple[object, str] | None = None

    def render(self, context: Context) -> str:
        site = getattr(context.get("branding"), "site", None)
        if (last := self._last) is None or last[0] is not site:
            last = self._last = site, self.nodelist.render(context)
        return last[1]


@register.tag
def once(parser: Parser, token: Token) -> Once:
    nodelist = parser.parse(("endonce",))
    parser.delete_first_token()
    return Once(nodelist)
