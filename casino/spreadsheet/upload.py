"""What every import asks its user for on a page."""

import base64
import io
from typing import IO, Any

from django import forms
from django.http import HttpRequest

from casino import seen
from casino.spreadsheet import limits
from casino.spreadsheet.dates import Order
from paigow.errors import BadInput

MAX_UPLOAD_BYTES = limits.MEGABYTE


class UploadForm(seen.SeenForm):
    """A file on its way to a preview, then to the books.

    The page carries the file from one step to the next, so what is booked is what was previewed,
    and an abandoned upload leaves nothing on the server.
    """

    file = forms.FileField(
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"data-max-bytes": MAX_UPLOAD_BYTES}),
    )
    dates = forms.ChoiceField(
        label="A date such as 03/04 is",
        required=False,
        choices=[
            ("", "As the file's other dates show"),
            ("mdy", "March 4 (month first)"),
            ("dmy", "3 April (day first)"),
        ],
    )
    held = forms.CharField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(required=False, widget=forms.HiddenInput)

    @classmethod
    def of(cls, request: HttpRequest) -> "UploadForm":
        return cls(request.POST, request.FILES) if request.method == "POST" else cls()

    def clean(self) -> dict[str, Any]:
        self._books = "book" in self.data
        if upload := self.cleaned_data.get("file"):
            self._content = upload.read(MAX_UPLOAD_BYTES + 1)
            name = upload.name
        elif held := self.cleaned_data.get("held"):
            try:
                self._content = base64.urlsafe_b64decode(held)
            except ValueError:
                raise forms.ValidationError("The file was damaged: choose it again.") from None
            name = self.cleaned_data.get("name", "")
        else:
            raise forms.ValidationError("Choose a file.")
        if len(self._content) > MAX_UPLOAD_BYTES:
            self._hold("", b"")
            raise forms.ValidationError(_sentence(limits.too_large(MAX_UPLOAD_BYTES)))
        self._hold(name, self._content)
        return self.cleaned_data

    def open(self) -> IO[bytes]:
        return io.BytesIO(self._content)

    @property
    def order(self) -> Order | None:
        return self.cleaned_data["dates"] or None

    def agrees_to(self, shown: list[Any]) -> bool:
        """Whether Book was pressed on a preview of `shown`. If not, the next page previews it."""
        self.data = {**self.data, "seen": seen.fingerprint(shown)}
        if self._books and shown:  # a second press finds nothing left to book
            try:
                seen.check(self.cleaned_data["seen"], shown, "What this file would book")
            except seen.Stale as stale:
                self.add_error(None, str(stale))
                return False
        return self._books

    def refuse(self, error: BadInput) -> None:
        self.add_error(None, f"{_sentence(error)} Nothing was booked.")

    def _hold(self, name: str, content: bytes) -> None:
        held = base64.urlsafe_b64encode(content).decode()
        self.data = {"dates": self.data.get("dates"), "name": name, "held": held}


def _sentence(error: BadInput) -> str:
    message = str(error).removesuffix(".")
    return f"{message[:1].upper()}{message[1:]}."
