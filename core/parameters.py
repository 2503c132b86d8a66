"""Reading what an address or a form says, where a wrong value is as good as none."""

from django.http import HttpRequest


def number_in(request: HttpRequest, name: str) -> int | None:
    value = request.POST.get(name) or request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else None
