from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0004_job_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="house",
            name="cage_steps",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="staff",
            name="role",
            field=models.CharField(
                choices=[
                    ("dealer", "Dealer"),
                    ("pit", "Pit boss"),
                    ("accounting", "Accounting"),
                    ("cage", "Cage cashier"),
                    ("security", "Security officer"),
                    ("auditor", "Auditor"),
                    ("administrator", "Administrator"),
                ],
                max_length=16,
            ),
        ),
    ]
