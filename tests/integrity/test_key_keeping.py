"""The chain's key is asked for until there is a copy of it away from the server."""

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from casino.history import keyring
from casino.history.models import Change
from tests.integrity.tampering import command
from tests.refusals import refused
from tests.support import a_record, book

PAGE, FILE = "/pit/integrity/key/", "/pit/integrity/key/file/"


def test_an_administrator_is_asked_until_they_show_their_copy(cast, new_page):
    page = new_page(cast.admin)
    page.get_by_role("link", name="Save the key").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text().split() == [keyring.sealing_key()]
    page.reload()
    expect(page.get_by_role("link", name="Save the key")).to_be_visible()

    page.set_input_files("[name=copy]", download.value.path())
    page.get_by_role("button", name="Check and finish").click()
    expect(page.get_by_text("The key is saved.")).to_be_visible()
    expect(page.get_by_role("link", name="Save the key")).to_have_count(0)
    assert Change.objects.filter(by="admin").count() == 2


def test_another_file_is_no_copy_and_a_saved_key_is_not_given_out(cast, client_of, table):
    client = client_of(cast.admin)
    wrong = client.post(PAGE, {"copy": SimpleUploadedFile("chung.key", b"k" * 64)})
    assert "Download it again" in wrong.text
    assert keyring.needs_saving()
    client.post(PAGE, {"copy": SimpleUploadedFile("chung.key", client.post(FILE).content)})
    assert client.post(FILE).status_code == 403


def test_backup_and_the_integrity_page_ask_until_the_key_is_saved(cast, client_of, tmp_path):
    def asked():
        said = command("backup", tmp_path / "b", "--replace")[1]
        page = client_of(cast.pit1).get("/pit/integrity/").text
        return ["no copy away from this server" in text for text in (said, page)]

    book(a_record())
    with refused("bad-option"):
        command("backup", tmp_path / "c", "--key", settings.CHUNG_DATA / "k")
    assert asked() == [True, True]
    command("backup", tmp_path / "c", "--key", tmp_path / "k")
    assert asked() == [False, False]
    keyring.add(["n" * 64])
    assert asked() == [True, True]
