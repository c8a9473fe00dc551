from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("payouts", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="closedday", name="carried", field=models.JSONField(null=True)
        ),
    ]
