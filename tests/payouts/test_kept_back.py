"""What a person may not see yet, or at all, shows on no page and in no export."""

import pytest
from django.urls import reverse

from casino import jobs
from casino.models import Job
from payouts import closing, figures
from payouts.reconciliation import Status
from payouts.reports.catalog import REPORTS
from pit import second_look
from tests.payouts.support import DAY, NEXT, enter_drop, line, play, sign

pytestmark = pytest.mark.usefixtures("table")

PERIOD = f"from={DAY}&to={NEXT}"


def test_a_closer_does_not_show_as_the_next_day_s_opener(cast, client_of):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "closer", 717, 30, carry_on=True)
    sign(cast, "closer", 600, 40)
    enter_drop(117, NEXT)
    urls = ["/books/days/", f"/books/days/{NEXT}/", line(NEXT).url]
    urls += [
        f"{reverse(kind.url_name)}?{PERIOD}&format={f}" for kind in REPORTS for f in ("", "csv")
    ]

    def showing():
        pages = (client_of(cast.books).get(url).getvalue() for url in urls)
        return sum(b"717.00" in page for page in pages)

    assert (showing(), line(NEXT).status) == (0, Status.EARLIER_DROP_DUE)
    problems = [problem.text for check in closing.checklist(NEXT) for problem in check.problems]
    assert problems[-1] == f"T1 on {NEXT} cannot be checked until the drop of {DAY} is in"
    enter_drop(283)
    assert (showing(), line(NEXT).status) == (4, Status.BALANCED)


@pytest.mark.parametrize("format", ["", "csv"])
@pytest.mark.slow
def test_the_pit_opens_only_the_figures_of_its_own_reports(cast, client_of, format):
    play("R1", 9, wins=20)

    def opens(person):
        client, url = client_of(person), f"/books/reports/rounds/?{PERIOD}&format={format}&figure="
        return {key for key in figures.BY_KEY if client.get(url + key).status_code == 200}

    assert opens(cast.pit1) == {figure.key for figure in (*figures.RAKE, *figures.TIPS)}


def test_a_round_drawn_for_a_second_look_is_in_no_figure_of_its_reviewer(cast, client_of, api_of):
    play("drawn", 9, wins=740)
    sample = second_look.draw(cast.pit1, DAY)
    play("other", 10, wins=20)

    def read(person):
        client = client_of(person)
        pages = [
            client.get(f"/books/reports/{name}/?{PERIOD}&format={format}").getvalue()
            for name in ("rake", "rounds")
            for format in ("", "csv")
        ]
        pages.append(api_of(person).get(f"/api/v1/reports/rake/?{PERIOD}").content)
        job_page = client.get("/books/reports/rake/?from=2026-01-01&to=2026-12-31&format=csv").url
        jobs.run(str(Job.objects.get(state="queued").id))
        return [*pages, client.get(f"{job_page}download/").getvalue()]

    for page in read(cast.pit1):
        assert b"Left out: round drawn" in page
        assert [
            amount for amount in (b"37.00", b"38.00", b"740.00", b"760.00") if amount in page
        ] == []
    assert all(b"38.00" in page for page in read(cast.pit2))
    second_look.give_up(sample, "No video")
    assert all(b"38.00" in page for page in read(cast.pit1))
