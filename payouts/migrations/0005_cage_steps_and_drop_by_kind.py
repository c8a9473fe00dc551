import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("payouts", "0004_buy_ins_and_prizes"),
    ]

    operations = [
        migrations.AddField(
            model_name="chipslip",
            name="shifts",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="drop",
            name="coupon_cents",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="drop",
            name="marker_cents",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="booking",
            name="event",
            field=models.CharField(
                choices=[
                    ("settle", "Settled"),
                    ("pay", "Payment confirmed"),
                    ("reversal", "Reversed"),
                    ("correction", "Corrected"),
                    ("seed", "Meter seeded"),
                    ("slip", "Finished on a paper slip"),
                    ("buy-in", "Buy-in"),
                    ("transfer", "Chips in transit"),
                    ("adjust", "Meter adjusted"),
                    ("hold", "Prize held"),
                    ("tax-form", "Tax form"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="credit",
            field=models.CharField(
                choices=[
                    ("tray", "Table trays"),
                    ("wagers", "House-banked wagers"),
                    ("house-hand", "House's hand against a player bank"),
                    ("co-bank", "House's share of co-banks"),
                    ("player-bank", "Player banks (clears to zero)"),
                    ("side-bets", "Side bets"),
                    ("envy", "Envy"),
                    ("commission", "Commission, to the cent"),
                    ("rounding", "Commission rounding"),
                    ("fees", "Fees"),
                    ("payout-errors", "Payout errors"),
                    ("commission-errors", "Commission errors"),
                    ("fee-errors", "Fee errors"),
                    ("meter", "Progressive liability"),
                    ("meter-funding", "Progressive contributions"),
                    ("meter-seed", "Progressive seeding"),
                    ("meter-reserve", "Progressive reserve"),
                    ("meter-adjusted", "Progressive adjustments"),
                    ("cage", "The cage's chips"),
                    ("in-transit", "Chips in transit"),
                    ("prizes-held", "Prizes held for tax paperwork"),
                    ("cage-prizes", "Prizes that the cage paid"),
                    ("tax-withheld", "Tax withheld, owed to the government"),
                    ("drop-box", "Buy-ins in the drop box"),
                    ("chips-sold", "Chips sold at the tables"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="debit",
            field=models.CharField(
                choices=[
                    ("tray", "Table trays"),
                    ("wagers", "House-banked wagers"),
                    ("house-hand", "House's hand against a player bank"),
                    ("co-bank", "House's share of co-banks"),
                    ("player-bank", "Player banks (clears to zero)"),
                    ("side-bets", "Side bets"),
                    ("envy", "Envy"),
                    ("commission", "Commission, to the cent"),
                    ("rounding", "Commission rounding"),
                    ("fees", "Fees"),
                    ("payout-errors", "Payout errors"),
                    ("commission-errors", "Commission errors"),
                    ("fee-errors", "Fee errors"),
                    ("meter", "Progressive liability"),
                    ("meter-funding", "Progressive contributions"),
                    ("meter-seed", "Progressive seeding"),
                    ("meter-reserve", "Progressive reserve"),
                    ("meter-adjusted", "Progressive adjustments"),
                    ("cage", "The cage's chips"),
                    ("in-transit", "Chips in transit"),
                    ("prizes-held", "Prizes held for tax paperwork"),
                    ("cage-prizes", "Prizes that the cage paid"),
                    ("tax-withheld", "Tax withheld, owed to the government"),
                    ("drop-box", "Buy-ins in the drop box"),
                    ("chips-sold", "Chips sold at the tables"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="MeterAdjustment",
            fields=[
                ("chain", models.CharField(editable=False, max_length=64)),
                ("link", models.BigIntegerField(editable=False)),
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("bet", models.CharField(max_length=64)),
                ("day", models.DateField()),
                ("at", models.DateTimeField()),
                ("before_cents", models.BigIntegerField()),
                ("change_cents", models.BigIntegerField()),
                ("reason", models.TextField()),
                ("asked_by", models.CharField(max_length=80)),
                ("approved_by", models.CharField(max_length=80)),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["chain", "link"], name="payouts_met_chain_d26f72_idx")
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("asked_by", models.F("approved_by")), _negated=True),
                        name="meter_adjustment_has_two_signers",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Transfer",
            fields=[
                ("chain", models.CharField(editable=False, max_length=64)),
                ("link", models.BigIntegerField(editable=False)),
                ("table", models.CharField(max_length=64)),
                ("day", models.DateField()),
                ("at", models.DateTimeField()),
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("opener", "Opener"),
                            ("closer", "Closer"),
                            ("fill", "Fill"),
                            ("credit", "Credit"),
                        ],
                        max_length=8,
                    ),
                ),
                ("number", models.BigIntegerField(unique=True)),
                ("chips", models.JSONField()),
                ("cents", models.BigIntegerField()),
                ("by", models.CharField(max_length=80)),
                ("note", models.TextField(blank=True)),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["chain", "link"], name="payouts_tra_chain_e448eb_idx"),
                    models.Index(fields=["day", "table"], name="payouts_tra_day_8e984c_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="TransferStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chain", models.CharField(editable=False, max_length=64)),
                ("link", models.BigIntegerField(editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("issued", "Issued"),
                            ("carried", "Carried"),
                            ("received", "Received"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField()),
                ("day", models.DateField()),
                ("by", models.CharField(max_length=80)),
                ("dealer", models.CharField(blank=True, max_length=80)),
                ("reason", models.TextField(blank=True)),
                (
                    "slip",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="transfer_step",
                        to="payouts.chipslip",
                    ),
                ),
                (
                    "transfer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="steps",
                        to="payouts.transfer",
                    ),
                ),
            ],
            options={
                "ordering": ["link"],
                "abstract": False,
                "indexes": [
                    models.Index(fields=["chain", "link"], name="payouts_tra_chain_892c0f_idx")
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("transfer", "kind"), name="each_transfer_step_once"
                    )
                ],
            },
        ),
    ]
