from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="staff",
            name="session_stamp",
            field=models.CharField(blank=True, editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name="staff",
            name="trust",
            field=models.CharField(
                choices=[
                    ("given", "An administrator chose the password"),
                    ("own", "Awaits a colleague's confirmation"),
                    ("confirmed", "Confirmed"),
                ],
                default="confirmed",
                editable=False,
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="staff",
            name="trust_lost_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
