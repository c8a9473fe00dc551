import io

import pytest
from django.core.management import call_command

from integrity.verify import verify
from pit.desk import directory
from players import importing
from players.models import Player, Thresholds
from tests.pit.support import as_typed, text
from tests.players.support import alerted, today, url
from tests.refusals import refused
from tests.support import step


def stored():
    return set(Player.objects.values_list("card", "name", "barred"))


def test_an_import_adds_and_updates_and_leaves_a_bar_that_it_does_not_mention(people, tmp_path):
    file, printed = tmp_path / "players.csv", io.StringIO()
    file.write_text(
        "card,name,barred\n4107,Ann Lee,\na-22,Bo Park,yes\n666,Cy Rowe,\n007,Di Muñoz,no\n"
    )
    call_command("import_players", str(file), stdout=printed)
    assert "3 players; 1 unchanged" in printed.getvalue()
    assert stored() == {
        ("4107", "Ann Lee", False),
        ("A-22", "Bo Park", True),
        ("666", "Cy Rowe", True),
        ("007", "Di Muñoz", False),
    }


@pytest.mark.parametrize(
    ("row", "code"),
    [
        (",Bo,", "cell-empty"),
        ("2,,", "cell-empty"),
        ("2/3,Bo,", "not-a-card-number"),
        ("2,Bo,maybe", "not-yes-or-no"),
        ("1,Bo,", "card-taken"),
    ],
)
def test_a_bad_row_is_refused_by_its_number(row, code):
    with refused(code, "row 3"):
        importing.read(io.BytesIO(f"card,name,barred\n1,Ann,\n{row}\n".encode()))


def test_the_pit_adds_a_player_and_bars_them_while_they_sit(floor, client_of):
    pit = client_of(floor.pit1)
    assert "already Ann Lee's" in text(pit.post(url("players"), {"card": "4107", "name": "Eve"}))
    page = pit.post(url("players"), {"card": "88", "name": "Eve Fox"}).url
    step(floor.d1, "seat", seat=1, wager=20, player="88")
    barring = as_typed(pit.get(page).context["form"]) | {"barred": "on"}
    assert pit.post(page, barring).status_code == 400  # it needs a reason
    assert pit.post(page, barring | {"reason": "Self-excluded"}).status_code == 302
    assert "has changed" in text(pit.post(page, barring | {"name": "From an old tab"}))
    assert alerted() == [("barred", "T1 88")]
    step(floor.d1, "seat", seat=1, wager=0, player="88")  # the table is not stopped
    with refused("player-barred"):
        step(floor.d1, "wager", seat=2, wager=20, behind=[{"wager": 5, "player": "666"}])
    step(floor.d1, "leave", seat=1)
    with refused("player-barred"):
        step(floor.d1, "seat", seat=2, player="88")
    assert "Eve Fox (88) was refused a seat at T1" in text(pit.get("/pit/floor/"))


def test_verify_sees_a_bar_that_was_lifted_in_the_database(floor):
    Player.objects.update(barred=False)
    assert [damage.where for damage in verify().damage] == ["player 666"]


def test_new_thresholds_leave_earlier_days_alone(floor, client_of):
    admin = client_of(floor.admin)
    typed = as_typed(admin.get(url("thresholds")).context["form"])
    admin.post(url("thresholds"), typed | {"cash_log_cents": "2,500", "comp_rate": "12.5"})
    now, before = Thresholds.on(today()), Thresholds.on(today().replace(year=2000, day=1))
    assert (now.cash_log_cents, now.comp_rate, now.withhold_rate) == (2_500_00, 12_50, 24_00)
    assert before.cash_log_cents == 3_000_00


def test_a_guest_who_is_named_as_a_barred_player_raises_an_alert(floor):
    guest = step(floor.d1, "seat", seat=1, wager=20).seats[1].key
    assert alerted() == []
    directory.name(directory.Entered("T1", guest, ""), "666", "pit1")
    assert alerted() == [("barred", "T1 666")]


def test_a_bar_finds_a_seated_card_in_any_case(floor):
    step(floor.d1, "seat", seat=1, wager=20, player="a-22")
    Player.objects.filter(card="A-22").update(barred=True)
    assert alerted() == [("barred", "T1 A-22")]
