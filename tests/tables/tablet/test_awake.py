"""The screen stays on during play."""

from tests.tables.tablet.driver import Tablet

# A browser with no screen grants no lock, so this one stands in for it.
WAKE_LOCK = """window.locks = [];
navigator.wakeLock.request = async () => {
  if (window.lowBattery) throw new DOMException("", "NotAllowedError");
  locks.push(new EventTarget());
  return locks.at(-1);
};"""
HIDE_AND_SHOW = """() => {
  locks.at(-1).dispatchEvent(new Event("release"));
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_the_lock_is_taken_once_and_again_after_it_was_lost(new_page, cast, table):
    page = new_page()
    page.add_init_script(WAKE_LOCK)
    tablet = Tablet(page)
    tablet.bet(1, "$25")
    assert page.evaluate("locks.length") == 1
    page.evaluate(HIDE_AND_SHOW)
    assert page.evaluate("locks.length") == 2
    page.evaluate("window.lowBattery = true")
    page.evaluate(HIDE_AND_SHOW)
    page.evaluate("window.lowBattery = false")
    tablet.bet(1, "$30")
    assert page.evaluate("locks.length") == 3


def test_a_browser_with_no_wake_lock_deals_on(new_page, cast, table):
    page = new_page()
    page.add_init_script("delete Navigator.prototype.wakeLock")
    tablet = Tablet(page)
    tablet.bet(1, "$25")
    tablet.dice(9)
    tablet.in_mode("pad")
