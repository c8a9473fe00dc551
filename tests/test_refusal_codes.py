from tests import refusal_codes


def test_the_manual_lists_every_refusal_as_the_source_has_it():
    assert refusal_codes.PAGE.read_text() == refusal_codes.page(), "run `make codes`"
