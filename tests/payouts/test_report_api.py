import io
import json

import pytest
from django.core.management import call_command

from casino.models import Role
from payouts.reports.base import Report
from tests.payouts.support import DAY, NEXT
from tests.support import hire


@pytest.mark.slow
def test_every_report_is_on_the_api_as_the_command_gives_it(busy_days, api_of):
    api = api_of(hire("eye", Role.AUDITOR))
    assert {"master", "theoretical-win"} < Report.every().keys()

    for name in Report.every():
        printed = io.StringIO()
        call_command("report", name, f"--from={DAY}", f"--to={NEXT}", stdout=printed)
        answer = api.get(f"/api/v1/reports/{name}/", {"from": DAY, "to": NEXT})
        assert answer.json() == json.loads(printed.getvalue()), name


@pytest.mark.parametrize(
    ("who", "asked", "status", "cause"),
    [
        ("pit1", "master/", 403, "master"),
        ("books", "nothing/", 404, "master"),
        ("books", "master/?dealer=d1", 400, "dealer"),
        ("books", "master/?by=dealer", 400, "by"),
        ("books", "master/?from=soon", 400, "from"),
    ],
)
def test_a_bad_request_for_a_report_gets_its_cause(who, asked, status, cause, cast, api_of):
    answer = api_of(getattr(cast, who)).get(f"/api/v1/reports/{asked}")

    assert answer.status_code == status
    assert cause in answer.json()["error"]
