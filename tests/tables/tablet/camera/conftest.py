"""A Chromium whose camera plays a picture from a file."""

import shutil

import pytest

from tests.tables.tablet.driver import Tablet


@pytest.fixture(scope="package")
def film(tmp_path_factory):
    return tmp_path_factory.mktemp("camera") / "film.mjpeg"


@pytest.fixture(scope="package")
def browser(browser, film):
    flags = [
        "--disable-gpu",
        "--deny-permission-prompts",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    ]
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    filming = browser.browser_type.launch(executable_path=chromium, args=flags)
    yield filming
    filming.close()


@pytest.fixture
def tablet_seeing(new_page, film):
    """Opens T1's tablet, with this picture in front of its camera."""

    def open_tablet(picture):
        picture.save(film, "JPEG", quality=92)
        page = new_page()
        page.context.grant_permissions(["camera"])
        tablet = Tablet(page)
        tablet.has_picture()
        return tablet

    return open_tablet
