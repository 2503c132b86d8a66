"""Tables that people download to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

ROWS_AT_ONCE = 1000


def csv_response(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(csv_text(header, rows), "text/csv; charset=utf-8", headers=headers)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """In pieces, so that a table of any length takes little memory."""
    yield "\ufeff"  # the mark tells Excel the encoding
    waiting = chain([header], rows)
    while some := list(islice(waiting, ROWS_AT_ONCE)):
        csv.writer(text := io.StringIO()).writerows(map(_as_text, row) for row in some)
        yield text.getvalue()


def _as_text(cell: object) -> object:
    """Or a spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
