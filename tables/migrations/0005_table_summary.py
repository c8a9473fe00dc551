from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0004_seats_wagers_and_bank_turns"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="summary",
            field=models.JSONField(editable=False, null=True),
        ),
    ]
