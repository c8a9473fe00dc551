from playwright.sync_api import expect

from tests.support import PASSWORD


def test_a_new_house_is_led_from_nothing_to_a_tablet(new_page):
    page = new_page()
    page.goto("/")
    first = {"house": "Riverside", "username": "boss", "new_password": PASSWORD, "again": PASSWORD}
    for name, value in first.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Start").click()
    page.get_by_role("link", name="Do this later").click()  # saving the chain's key

    page.get_by_role("link", name="Add a dealer").click()
    page.get_by_label("Username").fill("dealer1")
    page.get_by_label("PIN").fill("2468")
    page.get_by_role("button", name="Add").click()
    page.get_by_role("link", name="Add a table").click()
    page.get_by_label("Code").fill("T1")
    page.get_by_label("Game").select_option("Face-Up Pai Gow Poker")
    page.get_by_role("button", name="Add").click()
    expect(page.locator(".tasks .done")).to_have_count(2)

    page.get_by_role("link", name="Open the tablet").click()
    expect(page.get_by_role("link", name="T1")).to_contain_text("Face-Up Pai Gow Poker")
