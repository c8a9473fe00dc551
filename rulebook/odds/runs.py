"""Odds are worked out by a job, once for each choice of rules, and kept there."""

from typing import NamedTuple

from pydantic import TypeAdapter

from casino import jobs
from casino.models import Job, Role
from paigow import ENGINE_VERSION, catalog
from paigow.documents import Json
from paigow.odds import MainOdds, SideOdds, main_odds, side_odds
from paigow.odds.strategy import Strategy, strategy
from paigow.rules import RuleSet
from rulebook.odds.choice import Choice, choose

READERS = (Role.ADMINISTRATOR, Role.PIT, Role.ACCOUNTING)
_STRATEGY = TypeAdapter(Strategy)
_SIDE = TypeAdapter(list[SideOdds])


class MainWagerOdds(NamedTuple):
    main: MainOdds
    side: dict[str, float]  # each bet's edge in the long run, before a meter's seeding
    strategy: Strategy | None = None  # where the best play of seven cards was asked for


def work_out(run: jobs.Run, rules: Json, player: str | None) -> Json:
    game = catalog.read(rules)
    way = choose(game, None, player).player
    main = main_odds(game, way, progress=lambda done: run.progress(round(100 * done), 100))
    side = {
        name: odds.long_run_edge + (odds.meter.seeding if odds.meter else 0)
        for name, odds in side_odds(game).items()
    }
    found = {"main": main.to_json(), "side": side} | count_side_bets(run, rules)
    return found | (
        {"strategy": _STRATEGY.dump_python(strategy(game), mode="json")} if way == "best" else {}
    )


def job_for(choice: Choice, *, retry: bool = True) -> Job:
    title, rules = f"The odds of {choice.rules.title}", choice.rules.to_json()
    player = choice.player_name
    return jobs.once("odds", title, _key(choice), READERS, retry=retry, rules=rules, player=player)


def count_side_bets(run: jobs.Run, rules: Json) -> Json:
    return {"bets": _SIDE.dump_python(list(side_odds(catalog.read(rules)).values()), mode="json")}


def side_job_for(rules: RuleSet, *, retry: bool = True) -> Job:
    """Apart from the main wager's, which takes longer and can fail where these do not."""
    title, key = f"The side bets of {rules.title}", f"side-odds/{ENGINE_VERSION}/{rules.digest}"
    return jobs.once("side-odds", title, key, READERS, retry=retry, rules=rules.to_json())


def side_bet_odds(job: Job) -> list[SideOdds]:
    """Empty until the job is done."""
    return _SIDE.validate_python(job.result.get("bets", []))


def main_wager_odds(job: Job) -> MainWagerOdds | None:
    if job.state != Job.State.DONE:
        return None
    plays = job.result.get("strategy")
    main = MainOdds.from_json(job.result["main"])
    return MainWagerOdds(main, job.result["side"], plays and _STRATEGY.validate_python(plays))


def stored_odds(choice: Choice) -> MainWagerOdds | None:
    """What a job has already worked out. It starts none."""
    job = Job.objects.filter(key=_key(choice)).first()
    return main_wager_odds(job) if job else None


def stored_side_odds(rules: RuleSet) -> list[SideOdds]:
    """As `stored_odds`: the main wager's job counts the side bets too."""
    job = Job.objects.filter(key=_key(Choice(rules))).first()
    return side_bet_odds(job) if job else []


def _key(choice: Choice) -> str:
    return f"odds/{ENGINE_VERSION}/{choice.rules.digest}/{choice.player_name or ''}"
