"""A paying question names its topic by a code, where it held the topic's sentence."""

from typing import Any

from django.db import migrations

CODES = {
    "Calling: compare both hands. A copy is no win.": "calling",
    "Paying: pay a win, leave a push and take a loss.": "paying",
    "Commission: take it from each win, rounded the house's way.": "commission",
    "Side bets: pay the best line that the cards make.": "side-bets",
}


def to_codes(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("practice", "Question").objects.using(schema_editor.connection.alias)
    for sentence, code in CODES.items():
        questions.filter(drill__kind="pay", rule=sentence).update(rule=code)


class Migration(migrations.Migration):
    dependencies = [("practice", "0001_initial")]
    operations = [migrations.RunPython(to_codes, migrations.RunPython.noop)]
