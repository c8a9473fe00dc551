from playwright.sync_api import expect

from casino.models import House, Role
from payouts.models import ChipSlip
from tests.payouts.support import sign
from tests.support import PIN, hire


def test_a_fill_goes_from_the_pit_s_screen_to_the_cage_s_and_back(cast, table, new_page):
    House.objects.create(pk=1, cage_steps=True)
    hire("guard", Role.SECURITY)
    sign(cast, "opener", 20_000, 6)
    pit, cage = new_page(cast.pit1), new_page(hire("cashier", Role.CAGE))

    pit.goto("/books/chips/")
    pit.get_by_role("link", name="Fill").click()
    pit.get_by_label("$100", exact=True).fill("50")
    pit.get_by_role("button", name="Ask for the fill").click()
    expect(pit.locator("h1")).to_contain_text("Waiting for the cage")
    cage.reload()
    cage.get_by_role("link", name="Request 1").click()
    for signer in ("cashier", "guard"):
        cage.select_option("[name=signer]", signer)
        cage.get_by_label("PIN").fill(PIN)
        cage.get_by_role("button", name="Sign", exact=True).click()
    expect(cage.locator("h1")).to_contain_text("On its way to the table")
    pit.goto("/pit/floor/")
    pit.get_by_role("link", name="Open", exact=True).click()
    for name, signer in (("dealer", "d1"), ("pit_boss", "pit2")):
        pit.select_option(f"[name={name}]", signer)
        pit.fill(f"[name={name}_pin]", PIN)
    pit.get_by_role("button", name="Sign", exact=True).click()

    expect(pit.locator("h1")).to_contain_text("Received")
    assert ChipSlip.objects.get(kind="fill").cents == 5_000_00
