import pytest
from django.urls import reverse

from casino.history.models import Change
from casino.models import House
from paigow import catalog
from tables.live import play
from tables.models import Table
from tables.rounds.rule_versions import store_rules
from tests.forms import hidden_fields, send
from tests.support import BANK, WINNER, a_record, book, step

FORTUNE = catalog.game("fortune")


@pytest.fixture
def admin(cast, client_of):
    return client_of(cast.admin)


def add_table(client, **fields):
    form = {"code": "T2", "game": FORTUNE.digest, "depth": "bank"} | fields
    return client.post(reverse("administration:add-table"), form)


def edit_table(client, **fields):
    return send(client, reverse("administration:table", args=["T1"]), {"depth": "full"} | fields)


def house_form(*shifts, **fields):
    form = {
        "name": "Riverside",
        "day_starts": 4,
        "variance_threshold_cents": "1,000",
        "picture_days": 7,
    }
    form |= {"form-TOTAL_FORMS": len(shifts), "form-INITIAL_FORMS": len(shifts)}
    for number, (name, start) in enumerate(shifts):
        form |= {f"form-{number}-name": name, f"form-{number}-start": start}
    return form | fields


def test_a_new_table_is_ready_for_bets(admin):
    add_table(admin, name="High limit")

    felt = play.felt_of(Table.objects.get(code="T2", name="High limit"))
    assert (felt.stage, felt.rules, felt.opening.depth) == ("bets", FORTUNE, "bank")
    assert Change.objects.get(by="admin", subject="T2").what.startswith("Added with Fortune")


@pytest.mark.parametrize(
    ("code", "error"),
    [("t1", "There is already a table t1."), ("T1", "already exists"), ("T 2", "Use letters")],
)
def test_a_bad_code_is_refused(admin, table, code, error):
    assert error in add_table(admin, code=code).text
    assert Table.objects.count() == 1


def test_an_administrator_cannot_get_unpublished_rules_onto_a_table(admin, table):
    unpublished = store_rules(catalog.game("standard", {"commission": 50}))

    assert "Select a valid choice" in add_table(admin, game=unpublished).text
    edit_table(admin, is_active=True, rules=unpublished, rules_id=unpublished, game=unpublished)

    assert [stored.rules_id for stored in Table.objects.all()] == [table.rules_id]


def test_a_new_depth_reaches_the_felt_and_the_log(admin, table):
    edit_table(admin, name="Front", depth="sampled", is_active=True)

    assert play.felt_of(Table.objects.get()).opening.depth == "sampled"
    assert Change.objects.get().what == "Name: none → Front. Capture depth: full → sampled."


def test_a_table_stays_in_service_until_its_round_is_paid(admin, cast, table):
    step(cast.d1, "seat", seat=1, wager="10")
    step(cast.d1, "dice", dice=[9])
    assert "Round T1-0001 is being dealt." in edit_table(admin).text
    step(cast.d1, "cards", seat=0, **BANK)
    step(cast.d1, "cards", seat=1, **WINNER)
    step(cast.d1, "settle")
    assert "Round T1-0001 awaits payment." in edit_table(admin).text
    assert Table.objects.get().is_active

    step(cast.d1, "pay")
    edit_table(admin)

    assert not Table.objects.get().is_active


def test_the_property_is_saved_and_logged(admin):
    send(
        admin,
        reverse("administration:house"),
        house_form(("late", "16:30"), ("", ""), ("early", "04:00")),
    )

    house = House.get()
    assert (house.name, house.day_starts, house.chip_counts) == ("Riverside", 4, False)
    assert house.shifts == {"early": "04:00", "late": "16:30"}
    assert house.variance_threshold_cents == 1_000_00
    assert Change.objects.get().what == (
        "Name: Chung → Riverside. Gaming day starts: 06:00 → 04:00. "
        "Shifts: day 06:00, swing 14:00, grave 22:00 → early 04:00, late 16:30. "
        "Chip counts: on → off. Variance threshold: $25.00 → $1,000.00."
    )


@pytest.mark.parametrize(
    ("form", "error"),
    [
        (house_form(("", "")), "at least one shift"),
        (house_form(("day", "")), "Say when this shift starts."),
        (house_form(("day", "25:00")), "Enter a valid time."),
        (house_form(("day", "06:00"), ("Day", "07:00")), "the same name"),
        (house_form(("day", "06:00"), ("swing", "06:00")), "the same time"),
        (house_form(("day", "06:00"), day_starts=24), "Select a valid choice."),
        (house_form(("day", "06:00"), variance_threshold_cents="-1"), "cannot be negative"),
        (house_form(("day", "06:00")) | {"form-TOTAL_FORMS": 10**9}, "at most 12"),
    ],
)
def test_a_bad_property_is_refused(admin, form, error):
    assert error in admin.post(reverse("administration:house"), form).text
    assert not House.objects.exists()


def test_a_stale_form_does_not_put_a_table_back_in_service(admin, table):
    form = hidden_fields(admin.get(reverse("administration:table", args=["T1"])).text)
    edit_table(admin)

    stale = edit_table(admin, **form, name="Front", is_active=True)

    shown = stale.context["form"]
    assert (stale.status_code, shown["name"].value(), shown["is_active"].value()) == (
        409,
        "Front",
        False,
    )
    assert Table.objects.values_list("name", "is_active").get() == ("", False)


def test_a_stale_form_does_not_undo_a_change_to_the_property(admin):
    url = reverse("administration:house")
    form = hidden_fields(admin.get(url).text)
    send(admin, url, house_form(("day", "04:00")))

    refused = admin.post(url, form | house_form(("day", "07:00"), day_starts=6, name="Lakeside"))

    assert (refused.status_code, House.get().day_starts) == (409, 4)
    shown = refused.context["form"]
    assert (shown["name"].value(), shown["day_starts"].value()) == ("Lakeside", 4)
    assert refused.context["shifts"][0]["start"].value() == "07:00"


def test_the_steps_to_a_first_round_show_until_one_is_booked(admin):
    def undone():
        return [
            t.label
            for t in admin.get(reverse("administration:staff")).context["tasks"]
            if not t.done
        ]

    assert undone() == ["Add a table"]
    add_table(admin)
    assert undone() == []
    assert "Open the tablet" in admin.get(reverse("administration:tables")).text

    book(a_record())
    assert "Open the tablet" not in admin.get(reverse("administration:tables")).text
