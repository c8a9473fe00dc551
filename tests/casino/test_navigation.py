import pytest

from casino import navigation
from casino.models import House
from casino.urls import SECTIONS
from tests.faults.test_roles import addresses

PEOPLE = ["d1", "pit1", "books", "admin"]


def labels(links):
    return [f"[{link.label}]" if link.is_open else link.label for link in links]


@pytest.mark.parametrize(
    ("who", "path", "sections", "pages"),
    [
        ("d1", "/practice/solo/", "Tables, Rules, [Practice]", ""),
        (
            "admin",
            "/manage/staff/add/",
            "[House], Log, Games",
            "[Staff], Tables, Property, Cash and tax",
        ),
        (
            "books",
            "/books/reports/master/",
            "Books, Players, [Figures], Audit, Games",
            "[Reports], Meters, Theoretical win",
        ),
        (
            "pit1",
            "/pit/findings/corrections/",
            "Floor, Players, Figures, [Audit], Games, Training",
            "Findings, Search, [Corrections], Second look, Verify, Re-audit",
        ),
    ],
)
def test_the_menu_marks_the_open_section_and_page(who, path, sections, pages, cast):
    bars = navigation.bars(getattr(cast, who), House.get(), path)

    assert [", ".join(labels(bar)) for bar in bars] == [sections, pages]


def test_a_house_without_chip_counts_is_offered_no_chips(cast):
    bars = navigation.bars(cast.pit1, House(chip_counts=False), "/pit/floor/")

    assert labels(bars.pages) == ["[Tables]", "Cameras", "Import rounds"]


@pytest.mark.parametrize("who", PEOPLE)
def test_every_page_on_offer_and_every_bare_address_opens(who, cast, table, client_of):
    person = getattr(cast, who)
    client = client_of(person)
    pages = [page for pages in navigation.MENU.values() for page in pages]
    offered = [page.url for page in pages if page.is_offered(person, House.get())]

    for url in [*offered, *(f"/{bare}" for bare in SECTIONS)]:
        assert client.get(url, follow=True).status_code == 200, url


@pytest.mark.parametrize(
    ("who", "bare", "page"),
    [
        ("books", "/books/", "/books/days/"),
        ("pit1", "/books/", "/books/chips/"),
        ("pit1", "/pit/", "/pit/floor/"),
        ("books", "/pit/", "/pit/integrity/"),
        ("admin", "/manage/", "/manage/staff/"),
        ("d1", "/manage/", "/tablet/"),
        ("d1", "/api/v1/", "/api/v1/docs/"),
    ],
)
def test_a_bare_address_leads_to_the_reader_s_first_page_under_it(who, bare, page, cast, client_of):
    assert client_of(getattr(cast, who)).get(bare).url == page


def test_every_top_level_address_leads_somewhere():
    paths = {address.path for address in addresses()}
    tops = {f"/{path.split('/')[1]}/" for path in paths if path.count("/") > 2}

    assert tops - paths == {"/jobs/"}  # a job is only ever shown inside the page that began it
