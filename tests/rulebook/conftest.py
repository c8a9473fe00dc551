import pytest
from django.urls import reverse

from paigow import catalog
from rulebook import drafts


@pytest.fixture
def draft(cast):
    return drafts.copy(cast.admin, catalog.game("fortune"))


@pytest.fixture
def edit(cast, client_of):
    """Sends one of a draft's pages as a browser would: its fields as drawn, but for `typed`."""

    def send(draft, page, *args, **typed):
        client, url = client_of(cast.admin), reverse(f"rulebook:{page}", args=[draft.pk, *args])
        shown = client.get(url)
        form = shown.context.get("form", ()) if shown.status_code == 200 else ()
        draft.refresh_from_db()
        fields = {field.name: field.value() for field in form} | {"seen": draft.rules_id} | typed
        sent = {name: value for name, value in fields.items() if value is not None}
        response = client.post(url, sent, follow=True)
        draft.refresh_from_db()
        return response

    return send
