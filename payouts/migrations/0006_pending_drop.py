import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("payouts", "0005_cage_steps_and_drop_by_kind"),
    ]

    operations = [
        migrations.CreateModel(
            name="PendingDrop",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.CharField(max_length=200)),
                ("by", models.CharField(max_length=80)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("filed_on", models.DateField()),
                ("table", models.CharField(max_length=64)),
                ("day", models.DateField()),
                ("shift", models.CharField(blank=True, max_length=80)),
                ("cents", models.BigIntegerField()),
                ("kinds", models.JSONField(default=list)),
                ("reason", models.TextField(blank=True)),
                ("refusal", models.TextField(blank=True)),
            ],
        ),
    ]
