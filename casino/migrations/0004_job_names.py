"""The first release named a job's task, and an export's report, by their Python paths."""

from typing import Any

from django.db import migrations

TASKS = {
    "payouts.exports.export": "export",
    "payouts.pack.make": "daily-pack",
    "pit.integrity.reaudit.replay_table": "re-audit",
    "pit.integrity.verifications.verify_record": "verify",
    "tables.odds.runs.work_out": "odds",
}
REPORTS = {
    "payouts.reports.behind.Behind": "rounds",
    "payouts.reports.journal.Journal": "journal",
    "payouts.reports.rake.Rake": "rake",
    "payouts.reports.registers.Corrections": "corrections",
    "payouts.reports.registers.Drops": "drop",
    "payouts.reports.registers.Slips": "slips",
    "payouts.reports.registers.Tax": "tax",
    "payouts.reports.side_bets.Progressive": "progressive",
    "payouts.reports.side_bets.SideBets": "side-bets",
    "payouts.reports.table_win.Master": "master",
    "payouts.reports.table_win.Variance": "variance",
    "tables.odds.theoretical.Theoretical": "theoretical-win",
}


def name_jobs(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("casino", "Job").objects.using(schema_editor.connection.alias)
    for path, name in TASKS.items():
        jobs.filter(task=path).update(task=name)
    for job in jobs.filter(task="export"):
        report = job.arguments["report"]
        job.arguments["report"] = REPORTS.get(report, report)
        job.save(update_fields=["arguments"])


class Migration(migrations.Migration):
    dependencies = [("casino", "0003_clock")]

    operations = [migrations.RunPython(name_jobs)]
