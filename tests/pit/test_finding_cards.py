import re

import pytest

from tests.pit.support import correct, url
from tests.support import BANK, MIS_SET_BANK, PUSHER, a_record, book

FOULED = {"low": "8s 8h", "high": "Ah Qs 8c 4d 2d"}


def sentence(client):
    """The first finding's sentence, and how many cards are drawn in it."""
    said = re.search(r"<p>(.*? was .*?)</p>", client.get(url("findings")).text.split("<article")[1])
    return re.sub(r'<span class="split">.*?(</span>){3}', "CARDS", said[1]), said[1].count("<b>")


@pytest.mark.parametrize(
    ("fields", "words", "faces"),
    [
        ({"bank": MIS_SET_BANK}, "was set CARDS; the house way is CARDS.", 14),
        ({"hands": [{"seat": 1, "wager": 20, **FOULED}]}, "was fouled, set CARDS.", 7),
    ],
)
def test_a_finding_s_hands_are_drawn_as_cards(fields, words, faces, cast, client_of):
    book(a_record(**fields))

    said, drawn = sentence(client_of(cast.pit1))

    assert words in said
    assert drawn == faces


def test_a_hand_is_still_drawn_once_a_correction_has_replaced_it(cast, client_of):
    book(a_record(bank=MIS_SET_BANK, hands=[{"seat": 1, "wager": 20, **PUSHER}]))
    correct("R1", bank=BANK)

    assert sentence(client_of(cast.pit1))[1] == 14


def test_a_note_stays_text_though_it_looks_like_cards_or_markup(cast, client_of):
    event = {"reason": "exposed-card", "remedy": "play-on", "note": "it was <b>As 2c</b>"}
    book(a_record(irregularities=[event]))

    assert sentence(client_of(cast.pit1)) == ("Exposed card: it was &lt;b&gt;As 2c&lt;/b&gt;", 0)
