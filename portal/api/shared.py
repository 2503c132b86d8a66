"""What the parts of the API share."""

from typing import Annotated, Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from ninja import Field, Path, Schema
from ninja.security import HttpBearer

from core.admin import signed_in

LARGEST_PAGE = 100
TEXT = r"^[^\x00]*$"  # which is all that PostgreSQL takes
Key = Annotated[str, Path(pattern=r"^[a-z0-9]+$", max_length=16)]
Slug = Annotated[str, Path(pattern=TEXT, max_length=200)]
Id = Annotated[int, Field(ge=1, le=2**31)]
OPEN: dict[str, Any] = {"openapi_extra": {"security": [{}, {"Token": []}]}}  # a token may show more


class Problem(Schema):
    detail: str


class Paging(Schema):
    page: int = Field(1, ge=1, le=1_000_000)
    page_size: int = Field(LARGEST_PAGE, ge=1, le=LARGEST_PAGE)

    @property
    def rows(self) -> slice:
        return slice((self.page - 1) * self.page_size, self.page * self.page_size)


class Token(HttpBearer):
    """The middleware has checked it. A browser's session does not count, so no other site can act through one."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return request.user if isinstance(request.user, User) else None


def answers(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 413, 422, 503, 507}): Problem}


def permitted(request: HttpRequest, permission: str) -> User:
    if not request.user.has_perm(permission):
        raise PermissionDenied
    return signed_in(request)
