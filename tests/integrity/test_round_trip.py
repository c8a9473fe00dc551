import json

from django.db import transaction

from integrity.verify import verify
from payouts.models import Meter, Total
from payouts.models.ledger import FILED_BY
from tests.integrity import house as sample
from tests.integrity.tampering import command
from tests.pit.support import SIGNED
from tests.refusals import refused
from tests.support import a_record, book

EVER = ("--from", "2000-01-01", "--to", "2199-01-01")


def books():
    """What rounds put there. An export carries no fill or buy-in."""
    totals = (
        Total.objects.exclude(value=0).exclude(rules="").values_list(*FILED_BY, "name", "value")
    )
    return sorted(totals), dict(Meter.objects.values_list("bet", "cents"))


def test_an_export_imported_into_an_empty_house_gives_the_same_totals(db, tmp_path):
    with transaction.atomic():
        sample.build()
        expected, exported = books(), command("export_rounds", *EVER)[0]
        transaction.set_rollback(True)
    assert books() == ([], {})
    records = [json.loads(line) for line in exported.splitlines()]
    assert all(any(name in record for record in records) for name in ("corrections", "void"))

    (tmp_path / "rounds.jsonl").write_text(exported)
    command("import_rounds", "--create", tmp_path / "rounds.jsonl")
    assert books() == expected
    assert verify().intact


def test_a_file_cannot_book_what_no_house_could_have_exported(db):
    fix = {"reason": "Video", "at": "2026-03-15T10:00:00-07:00", "void": True, **SIGNED}
    for fields, code in [
        ({"day": "2025-12-31"}, "day-out-of-range"),
        ({"day": "9999-12-31"}, "day-out-of-range"),
        ({"corrections": [fix | {"day": "2025-12-31"}]}, "day-out-of-range"),
        ({"corrections": [fix | {"approved_by": "pit1"}]}, "same-person-twice"),
        ({"corrections": [fix | {"approved_by": "d1"}]}, "same-person-twice"),
    ]:
        with refused(code):
            book(a_record(**fields))
