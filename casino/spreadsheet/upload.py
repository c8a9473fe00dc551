"""What every import asks its user for on a page, and where the file waits to be booked."""

import shutil
import time
import uuid
from pathlib import Path
from typing import Any, Final

from django import forms
from django.conf import settings
from django.core.files.move import file_move_safe
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile

from casino.spreadsheet import limits
from paigow.errors import BadInput

KEPT_SECONDS: Final = 24 * 60 * 60
GONE: Final = "The file is no longer on the server: choose it again."


def folder_of(sender: int, held: object) -> Path:
    """One upload's own. It holds the file and its previews."""
    return Path(settings.CHUNG_DATA, "uploads", f"{sender}-{held}")


def clear_old() -> None:
    """A routine, for uploads that nobody went on to book."""
    for folder in Path(settings.CHUNG_DATA, "uploads").glob("*"):
        if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


class UploadForm(forms.Form):
    """A new file, or the one that is `held` from the last try."""

    file = forms.FileField(
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"data-max-bytes": limits.MAX_UPLOAD_BYTES}),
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
    held = forms.UUIDField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(required=False, max_length=255, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        if not (file := self.cleaned_data.get("file")) and not self.cleaned_data.get("held"):
            raise forms.ValidationError("Choose a file.")
        if file and file.size > limits.MAX_UPLOAD_BYTES:
            raise forms.ValidationError(sentence(limits.too_large(limits.MAX_UPLOAD_BYTES)))
        return self.cleaned_data

    def keep(self, sender: int) -> dict[str, str]:
        """Puts a new file on the disk. Gives the values with which this form would mean it."""
        said = self.cleaned_data
        held, name = said["held"], said["name"]
        if file := said["file"]:
            held, name = uuid.uuid4(), file.name
            _save(file, folder_of(sender, held))
        return {"held": str(held), "name": name, "dates": said["dates"]}


def sentence(error: BadInput) -> str:
    message = str(error).removesuffix(".")
    return f"{message[:1].upper()}{message[1:]}."


def _save(file: UploadedFile, folder: Path) -> None:
    folder.mkdir(parents=True)
    if isinstance(file, TemporaryUploadedFile):
        file_move_safe(file.temporary_file_path(), str(folder / "file"))
    else:
        (folder / "file").write_bytes(file.read())
