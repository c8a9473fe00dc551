"""Proving a house way takes seconds of a core, so a job does it, once for each rule set."""

from casino import jobs
from casino.models import Job, Role
from paigow import ENGINE_VERSION, catalog, proof
from paigow.documents import Json
from paigow.errors import BadInput, Conflict
from paigow.rules import RuleSet


def work_out(run: jobs.Run, rules: Json) -> Json:
    try:
        proof.prove(catalog.read(rules))
    except BadInput as error:
        return {"code": error.code, "fault": str(error)}
    return {}


def job_for(rules: RuleSet, *, retry: bool = True) -> Job:
    key, title = f"proof/{ENGINE_VERSION}/{rules.digest}", f"The house way of {rules.title}"
    roles = (Role.ADMINISTRATOR, Role.PIT)
    return jobs.once("proof", title, key, roles, retry=retry, rules=rules.to_json())


def require(rules: RuleSet) -> None:
    """Refuses unless the proof has been made, and holds."""
    job = job_for(rules)
    if job.state != Job.State.DONE:
        raise Conflict(
            "proof-pending", "the house way is still being checked. Publish again when that is done"
        )
    if job.result:
        raise BadInput(job.result["code"], job.result["fault"])
