from casino import jobs
from rulebook import proofs, rule_sets


def prove(rules):
    """Runs the job that the page for publishing these rules would start."""
    if not rule_sets.is_approved(rules):
        jobs.run(str(proofs.job_for(rules).id))
