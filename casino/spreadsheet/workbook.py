"""The header and the rows of an XLSX workbook, with each cell as unambiguous text."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any
from zipfile import ZipFile

from casino.spreadsheet import limits
from casino.spreadsheet.header import (
    SEARCHED_ROWS,
    FileColumn,
    Header,
    Lines,
    NoHeader,
    find_header,
)
from paigow.errors import BadInput, quote

SIGNATURE = b"PK\x03\x04"
MAX_SHEETS = 50

# About styles and extensions that it drops, which only matters to a program that saves the file.
warnings.filterwarnings("ignore", module="openpyxl")


def read(content: bytes, columns: Sequence[FileColumn]) -> tuple[Header, Lines]:
    """From the one visible sheet that has the header."""
    # It takes a fifth of a second to import, and most processes never see a workbook.
    from openpyxl import load_workbook

    with _refusing_damage():
        packed = ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in packed) > limits.MAX_UNPACKED_BYTES:
            raise limits.too_large(limits.MAX_UNPACKED_BYTES)
        values, formulas = (
            load_workbook(io.BytesIO(content), read_only=True, data_only=results)
            for results in (True, False)
        )
    names = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
    if len(names) > MAX_SHEETS:
        raise BadInput("too-many-sheets", f"the workbook is over the limit of {MAX_SHEETS} sheets")
    found, refusals = {}, []
    for name in names:
        rows = _rows(values[name], formulas[name])
        try:
            found[name] = find_header({"": islice(rows, SEARCHED_ROWS)}, columns)
        except NoHeader as refusal:
            refusals.append(refusal)
    if not found:
        raise max(
            refusals,
            key=lambda no: no.is_near,
            default=BadInput("file-empty", "the workbook is empty"),
        )
    (name, header), *others = found.items()
    for other, _ in others:
        raise BadInput(
            "sheet-ambiguous",
            f"the sheets {quote(name)} and {quote(other)} could both be the one to import: "
            "put their rows on one sheet, or save each as a file of its own",
        )
    numbered = islice(enumerate(_rows(values[name], formulas[name]), 1), header.row, None)
    return header, ((number, cells) for number, cells in numbered if cells)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception:  # openpyxl has no one error for a file that it cannot read
        raise BadInput(
            "workbook-damaged",
            "this is a damaged workbook, or a zipped file of another kind: "
            "open it, and use Save As to choose XLSX or CSV",
        ) from None


def _rows(values: Any, formulas: Any) -> Iterator[list[str]]:
    with _refusing_damage():
        # Some programs state a sheet's size wrongly, and rows past it would be lost.
        values.reset_dimensions()
        formulas.reset_dimensions()
        pairs = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
        for number, (cells, typed) in enumerate(pairs, 1):
            if number > limits.MAX_LINES:
                raise limits.too_many_lines()
            if len(cells) > limits.MAX_COLUMNS and any(typed[limits.MAX_COLUMNS :]):
                raise BadInput(
                    "too-many-columns",
                    f"row {number}: is over the limit of {limits.MAX_COLUMNS} columns",
                )
            row = list(map(_spelt, cells[: limits.MAX_COLUMNS], typed))
            while row and not row[-1]:
                row.pop()
            yield row


def _spelt(cell: Any, typed: object) -> str:
    match value := cell.value:
        case None:
            # A formula that was never worked out is shown as it is, and so refused.
            return str(typed) if typed and cell.data_type != "str" else ""
        case float():
            # The digits that a spreadsheet shows. A fourth decimal keeps 1.125 from being 1125.
            number = Decimal(f"{value:.15g}")
            return format(number, ".4f" if number.as_tuple().exponent == -3 else "f")
        case datetime():
            moment = (value + timedelta(milliseconds=500)).replace(microsecond=0)
            has_clock = moment.time() != time() or "h" in cell.number_format.lower()
            return str(moment if has_clock else moment.date())
    return str(value)
