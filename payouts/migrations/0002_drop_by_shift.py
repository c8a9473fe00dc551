from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("payouts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="drop",
            name="shift",
            field=models.CharField(max_length=80, null=True),
        ),
        migrations.AddField(
            model_name="drop",
            name="shifts_due",
            field=models.JSONField(null=True),
        ),
    ]
