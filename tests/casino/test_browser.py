"""What every office page does in a browser when a request fails or a session ends."""

from http import HTTPStatus

from playwright.sync_api import expect

from administration import people
from casino import refusals
from casino.models import Job


def test_a_failed_poll_shows_its_cause_and_polling_goes_on(new_page, cast):
    job = Job.objects.create(title="A report", owner=cast.books, state=Job.State.RUNNING)
    busy = refusals.refusal("/jobs/", "", HTTPStatus.SERVICE_UNAVAILABLE, "It is busy.")
    page = new_page(cast.books)
    answer = {"status": 503, "body": busy.text}

    def fail_polls(route):
        route.continue_() if route.request.is_navigation_request() else route.fulfill(**answer)

    page.route(f"**/jobs/{job.id}/", fail_polls)
    page.goto(f"/jobs/{job.id}/")
    expect(page.get_by_role("alert")).to_contain_text("It is busy.")

    Job.objects.update(state=Job.State.DONE)
    page.unroute(f"**/jobs/{job.id}/")

    expect(page.get_by_text("Finished.")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_an_ended_session_leaves_the_page_and_back_shows_nothing(new_page, cast, table):
    page = new_page(cast.pit1)
    page.get_by_role("link", name="Figures").click()
    expect(page.get_by_role("heading", name="Dealers")).to_be_visible()

    people.set_secrets(cast.admin, cast.pit1, pin="9999")

    page.wait_for_url("**/sign-in/?next=/pit/dealers/")
    page.go_back()
    expect(page.get_by_role("heading", name="Sign in to")).to_be_visible()
