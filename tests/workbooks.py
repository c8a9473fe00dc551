import io

from openpyxl import Workbook


def workbook(**sheets):
    """The bytes of an XLSX file with these rows on each sheet."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()
