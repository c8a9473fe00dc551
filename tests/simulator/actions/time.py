"""Time passes, and the server's clock is sometimes set back."""

from hypothesis import strategies as st

from tests.simulator.actions import action


@action(minutes=st.sampled_from([5, 90, 600]))
def wait(house, minutes):
    house.clock.shift(minutes=minutes)


@action()
def wait_for_the_next_day(house):
    """Until three minutes after the gaming day starts, with no table counted yet."""
    house.clock.shift(seconds=house.clock.until_next_day().total_seconds(), minutes=3)


@action(minutes=st.sampled_from([1, 10]))
def set_the_clock_back(house, minutes):
    house.clock.shift(minutes=-minutes)
