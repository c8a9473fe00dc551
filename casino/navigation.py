"""The office's menu: sections in the top bar, and the open section's pages under it.

To add a page, add a line to `MENU`. It is offered to every role that its view lets in.
"""

from dataclasses import dataclass
from os.path import commonpath
from typing import NamedTuple

from django.urls import resolve, reverse

from casino.models import House, Role, Staff


@dataclass(frozen=True)
class Page:
    label: str
    view_name: str
    only: tuple[Role, ...] = ()  # to offer it to fewer roles than may open it
    needs_chip_counts: bool = False
    needs_cage_steps: bool = False

    @property
    def url(self) -> str:
        return reverse(self.view_name)

    def is_offered(self, staff: Staff, house: House) -> bool:
        roles = self.only or vars(resolve(self.url).func)["roles"]
        is_off = (self.needs_chip_counts and not house.chip_counts) or (
            self.needs_cage_steps and not house.cage_steps
        )
        return staff.role in roles and not is_off


# A person's first page is their home page.
MENU = {
    "Deal": [Page("Tables", "tablet:tables", only=(Role.DEALER,))],
    "Floor": [
        Page("Tables", "pit:floor"),
        Page("Chips", "payouts:trays", only=(Role.PIT, Role.AUDITOR), needs_chip_counts=True),
        Page("Cage", "payouts:cage", only=(Role.PIT, Role.AUDITOR), needs_cage_steps=True),
        Page("Cameras", "pit:cameras"),
        Page("Import rounds", "imports:upload"),
    ],
    "Cage": [Page("Cage", "payouts:cage", only=(Role.CAGE, Role.SECURITY))],
    "Books": [
        Page("Gaming days", "payouts:home"),
        Page("Import drop", "payouts:drop-import", needs_chip_counts=True),
    ],
    "House": [
        Page("Staff", "administration:staff"),
        Page("Tables", "administration:tables"),
        Page("Property", "administration:house"),
        Page("Cash and tax", "desk:thresholds"),
    ],
    "Players": [
        Page("Cards", "desk:players"),
        Page("Seated", "desk:guests"),
        Page("Ratings", "desk:ratings"),
        Page("Buy-ins", "desk:buy-ins"),
        Page("Cash log", "desk:cash-report"),
        Page("Taxable wins", "desk:jackpots"),
    ],
    "Figures": [
        Page("Dealers", "pit:dealers"),
        Page("Reports", "payouts:reports", only=(Role.ACCOUNTING, Role.AUDITOR)),
        Page("Rake", "payouts:rake", only=(Role.PIT,)),
        Page("Meters", "payouts:meters"),
        Page("Theoretical win", "odds:theoretical"),
    ],
    "Audit": [
        Page("Findings", "pit:findings"),
        Page("Search", "pit:search"),
        Page("Corrections", "pit:corrections"),
        Page("Second look", "pit:looks"),
        Page("Verify", "integrity:home"),
        Page("Re-audit", "integrity:reaudit"),
        Page("Log", "administration:log"),
    ],
    "Games": [
        Page("Rules", "rulebook:list"),
        Page("House way", "pit:house-way"),
        Page("Odds", "odds:page"),
    ],
    "Training": [
        Page("Practice", "practice:home", only=(Role.DEALER, Role.PIT)),
        Page("Scores", "practice:scores"),
    ],
}


class Link(NamedTuple):
    label: str
    url: str
    is_open: bool


class Bars(NamedTuple):
    sections: list[Link]
    pages: list[Link]


def bars(staff: Staff, house: House, path: str) -> Bars:
    """A section that has only one page for this person goes by that page's name."""
    menu = _menu_for(staff, house)
    above = [page.url for pages in menu.values() for page in pages if path.startswith(page.url)]
    here = max(above, key=len, default=None)
    drawn = Bars([], [])
    for name, pages in menu.items():
        links = [Link(page.label, page.url, page.url == here) for page in pages]
        is_open = any(link.is_open for link in links)
        drawn.sections.append(Link(name, links[0].url, is_open) if links[1:] else links[0])
        if is_open and links[1:]:
            drawn.pages.extend(links)
    return drawn


def nearest_page(staff: Staff, house: House, path: str) -> str:
    """The address of this person's first page under `path`, or else nearest to it."""
    urls = [page.url for pages in _menu_for(staff, house).values() for page in pages]
    return max(urls, key=lambda url: len(commonpath([url, path])))


def _menu_for(staff: Staff, house: House) -> dict[str, list[Page]]:
    offered = {
        name: [page for page in pages if page.is_offered(staff, house)]
        for name, pages in MENU.items()
    }
    return {name: pages for name, pages in offered.items() if pages}
