from collections.abc import Iterator, Sequence
from typing import IO, Any

from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing
from reportlab.lib import colors
from reportlab.lib.pagesizes import landscape, letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    Flowable,
    KeepTogether,
    LongTable,
    PageBreak,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
)

from paigow.errors import BadInput
from payouts.exports import lettering
from payouts.exports.lettering import BOLD, PLAIN, markup, printable
from payouts.exports.printout import Printout
from payouts.reports.sheet import Bars, Column, Kind, Row, in_dollars

MAX_ROWS = 10_000

_PAGE, _MARGIN, _PADDING = landscape(letter), 30, 5
_WIDTH = _PAGE[0] - 2 * _MARGIN - 12
_GREEN, _RED, _MUTED, _LINE = map(colors.HexColor, ("#0f5c42", "#b3202c", "#5d6a63", "#dfe2dc"))
_TEXT = ParagraphStyle("text", fontName=PLAIN, fontSize=8, leading=10)
_BOLD = ParagraphStyle("bold", _TEXT, fontName=BOLD)
_NOTE = ParagraphStyle("note", _TEXT, textColor=_MUTED, spaceBefore=5)
_TITLE = ParagraphStyle("title", _BOLD, fontSize=16, leading=22, textColor=_GREEN)
_HEAD = ParagraphStyle("head", _BOLD, textColor=colors.white)
_NUMBER_HEAD = ParagraphStyle("number head", _HEAD, alignment=2)


def write(printouts: Sequence[Printout], file: IO[bytes]) -> None:
    story: list[Flowable] = []
    for printout in printouts:
        if (count := len(printout.sheet.rows)) > MAX_ROWS:
            raise BadInput(
                f"That is {count:,} rows, and a PDF holds at most {MAX_ROWS:,}. Use XLSX or CSV."
            )
        story += [PageBreak(), *_section(printout)]
    first = printouts[0]
    footer = _paragraph(" · ".join(first.heading[n] for n in ("Property", "Period", "Made")), _NOTE)

    def foot(canvas: Any, document: Any) -> None:
        footer.wrap(_WIDTH - 60, 20)
        footer.drawOn(canvas, _MARGIN + 6, 18)
        canvas.setFont(PLAIN, 8)
        canvas.setFillColor(_MUTED)
        canvas.drawRightString(_MARGIN + 6 + _WIDTH, 20, f"Page {document.page}")

    margins: dict[str, Any] = {f"{s}Margin": _MARGIN for s in ("left", "right", "top", "bottom")}
    document = SimpleDocTemplate(file, pagesize=_PAGE, title=first.title, **margins)
    document.build(story[1:], onFirstPage=foot, onLaterPages=foot)


def _section(printout: Printout) -> Iterator[Flowable]:
    yield _paragraph(printout.title, _TITLE)
    facts = (f"<b>{label}:</b> {markup(text)}" for label, text in printout.heading.items())
    yield Paragraph(" &nbsp; &nbsp; ".join(facts), _TEXT)
    yield Spacer(0, 10)
    yield _table(printout)
    for note in printout.notes:
        yield _paragraph(note, _NOTE)
    if bars := printout.sheet.bars(printout.charted):
        yield KeepTogether([Spacer(0, 14), _paragraph(bars.title, _BOLD), _chart(bars)])


def _table(printout: Printout) -> LongTable:
    columns = printout.sheet.columns
    rows = [*printout.sheet.rows, printout.total, *printout.to_date]
    widths = _widths(columns, rows)
    total = len(printout.sheet.rows) + 1

    def cell(line: int, column: Column, width: float, row: Row) -> str | Paragraph:
        text = printable(column.show(row))
        # A paragraph wraps and changes font, but is ten times the work.
        if column.is_number or (text.isascii() and _measure(text) <= width):
            return text
        return _paragraph(text, _BOLD if line == total else _TEXT)

    head = [_paragraph(c.label, _NUMBER_HEAD if c.is_number else _HEAD) for c in columns]
    body = [
        [cell(line, column, width, row) for column, width in zip(columns, widths, strict=True)]
        for line, row in enumerate(rows, 1)
    ]
    style: list[Any] = [
        ("FONT", (0, 0), (-1, -1), PLAIN, 8, 10),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("LEFTPADDING", (0, 0), (-1, -1), _PADDING),
        ("RIGHTPADDING", (0, 0), (-1, -1), _PADDING),
        ("BACKGROUND", (0, 0), (-1, 0), _GREEN),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, _LINE),
        *(("ALIGN", (n, 0), (n, -1), "RIGHT") for n, c in enumerate(columns) if c.is_number),
        ("FONT", (0, total), (-1, total), BOLD, 8, 10),
        ("LINEABOVE", (0, total), (-1, total), 1, colors.black),
    ]
    if printout.to_date:
        style.append(("TEXTCOLOR", (0, total + 1), (-1, -1), _MUTED))
        style.append(("TOPPADDING", (0, total + 1), (-1, total + 1), 12))
    return LongTable([head, *body], colWidths=widths, style=style, repeatRows=1)


def _widths(columns: Sequence[Column], rows: Sequence[Row]) -> list[float]:
    """Numbers get all the room that they need. The widest text gives way, and wraps."""
    widths = [
        max(map(_measure, [*c.label.split(), *(c.show(row) for row in rows)])) for c in columns
    ]
    texts = [place for place, column in enumerate(columns) if column.kind == Kind.TEXT]
    while sum(widths) > _WIDTH and texts:
        widest = max(texts, key=widths.__getitem__)
        if widths[widest] < 40:
            break
        widths[widest] *= 0.95
    return [width + (_WIDTH - sum(widths)) / len(widths) for width in widths]


def _measure(text: str) -> float:
    return lettering.width(text, 8) + 2 * _PADDING + 1


def _chart(bars: Bars) -> Drawing:
    # A label has one font, so a name in two scripts is given by the first.
    labels, values = [lettering.runs(name)[0] for name in bars.names], bars.cents
    chart: Any = VerticalBarChart()
    chart.x, chart.y, chart.width, chart.height = 55, 38, _WIDTH - 60, 110
    chart.data = [values]
    chart.bars.strokeColor = None
    for place, value in enumerate(values):
        chart.bars[0, place].fillColor = _RED if value < 0 else _GREEN
    across, up = chart.categoryAxis, chart.valueAxis
    across.categoryNames = [name[:20] for _, name in labels]
    across.labelAxisMode, across.visibleTicks = "low", False
    if len(values) > 10:
        across.labels.angle, across.labels.boxAnchor = 45, "ne"
    up.forceZero, up.rangeRound, up.visibleGrid, up.gridStrokeColor = True, "both", True, _LINE
    up.labelTextFormat = lambda cents: printable(in_dollars(cents))
    for axis in (across, up):
        axis.labels.fontName, axis.labels.fontSize, axis.strokeColor = PLAIN, 7, _MUTED
    for place, (font, _) in enumerate(labels):
        across.labels[place].fontName = font
    return Drawing(_WIDTH, 160, chart)


def _paragraph(text: str, style: ParagraphStyle) -> Paragraph:
    return Paragraph(markup(text, style.fontName), style)
