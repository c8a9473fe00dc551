from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0002_staff_sessions_and_trust"),
    ]

    operations = [
        migrations.CreateModel(
            name="Clock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time_zone", models.CharField(max_length=64)),
            ],
        ),
    ]
