"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable, Sequence

from django.http import HttpResponse
from django.utils.http import content_disposition_header

# Without the byte-order mark, Excel takes UTF-8 for the Windows code page.
ENCODING = "utf-8-sig"


def escape_formula(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerows(map(escape_formula, row) for row in rows)
    return written.getvalue()


def download(name: str, content: str) -> HttpResponse:
    response = HttpResponse(content.encode(ENCODING), "text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
