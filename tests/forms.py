"""Reads a form off a page, to send it later as a browser would."""

from html.parser import HTMLParser


def hidden_fields(html, action=""):
    """The hidden fields of the first form whose address ends with `action` and that has any."""
    forms = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            given = dict(attributes)
            if tag == "form":
                forms.append((given.get("action", ""), {}))
            elif given.get("type") == "hidden" and given["name"] != "csrfmiddlewaretoken":
                forms[-1][1][given["name"]] = given.get("value", "")

    Reader().feed(html)
    return next((fields for url, fields in forms if fields and url.endswith(action)), {})


def send(client, url, data, **options):
    """Opens a page, and sends its form at once."""
    return client.post(url, hidden_fields(client.get(url).text) | data, **options)
