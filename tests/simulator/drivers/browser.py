"""One person's browser: it keeps a session, reads pages and fills in their forms."""

import re
from decimal import Decimal

from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from tests.simulator.drivers import product
from tests.support import PASSWORD

_AMOUNT = re.compile(r"([-−]?)\$?([0-9][0-9,]*(?:\.[0-9]+)?)")


def cents(text):
    """The first amount in some text, or zero for none."""
    found = _AMOUNT.search(text or "")
    return int(Decimal(found[2].replace(",", "")) * (-100 if found[1] else 100)) if found else 0


def dollars(amount):
    return f"{Decimal(amount) / 100:.2f}"


def words(node):
    return " ".join(node.text(separator=" ").split()) if node else ""


def values(node):
    """What a browser would send for the controls inside a node."""
    sent = {}
    for control in node.css("input[name], select[name], textarea[name]"):
        said = control.attributes
        if "disabled" in said or said.get("type") == "file":
            continue
        if control.tag == "select":
            option = control.css_first("option[selected]") or control.css_first("option")
            sent[said["name"]] = option.attributes.get("value") or ""
        elif control.tag == "textarea":
            sent[said["name"]] = control.text()
        elif said.get("type") not in ("checkbox", "radio"):
            sent[said["name"]] = said.get("value") or ""
        elif "checked" in said:
            sent[said["name"]] = said.get("value", "on") or ""
    return sent


class Page:
    def __init__(self, browser, response):
        self.browser, self.status = browser, response.status_code
        self.url = response.request["PATH_INFO"]
        self.html = LexborHTMLParser(response.content)
        # A form that is taken leads on to another page. One that is refused is drawn again.
        self.accepted = bool(response.redirect_chain)

    @property
    def errors(self):
        shown = self.html.css(".notice.error:not([hidden]), .errorlist, .problem")
        return " ".join(map(words, shown))

    def link(self, *labels):
        return next(a.attributes["href"] for a in self.html.css("a") if words(a) in labels)

    def form(self, having):
        """The form that has a control which this selector matches, if the page has one."""
        node = self.html.css_first(f"form:has({having})")
        return node and Form(self, node)


class Form:
    def __init__(self, page, node):
        self.browser, self.values = page.browser, values(node)
        action = node.attributes.get("action") or ""
        self.url = action if action.startswith("/") else page.url + action
        self.names = {control.attributes["name"] for control in node.css("[name]")}

    def submit(self, typed):
        """Sends what the page was drawn with, under what is typed. A button is typed as ""."""
        assert typed.keys() <= self.names, f"{self.url} has no {typed.keys() - self.names}"
        return self.browser.open(self.url, self.values | typed)


class Browser:
    def __init__(self, house, username):
        self.house, self.username = house, username
        self.client = Client(raise_request_exception=False)

    def send(self, method, url, *args, **options):
        self.house.clock.shift(seconds=2)
        response = getattr(self.client, method)(url, *args, **options)
        error = response.exc_info and repr(response.exc_info[1])
        self.house.check("no_server_error", response.status_code < 500, f"{url}: {error}")
        return response

    def open(self, url, posted=None):
        """Gets a page, or posts to it, after signing in again if the session has run out."""
        method = "get" if posted is None else "post"
        page = Page(self, self.send(method, url, posted, follow=True))
        if page.url == product.url("sign-in") != url:
            page.form("[name=password]").submit({"username": self.username, "password": PASSWORD})
            page = Page(self, self.send(method, url, posted, follow=True))
        return page

    def visit(self, page, *args):
        return self.open(product.url(page, *args))
