import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0006_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="limits",
            field=models.JSONField(editable=False, null=True),
        ),
        migrations.CreateModel(
            name="LimitChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chain", models.CharField(editable=False, max_length=64)),
                ("link", models.BigIntegerField(editable=False)),
                ("content", models.JSONField()),
                ("by", models.CharField(max_length=80)),
                ("at", models.DateTimeField()),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="limit_changes",
                        to="tables.table",
                    ),
                ),
            ],
            options={
                "ordering": ["link"],
                "abstract": False,
                "indexes": [
                    models.Index(fields=["chain", "link"], name="tables_limi_chain_eaeb29_idx")
                ],
            },
        ),
    ]
