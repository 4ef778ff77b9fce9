import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("graphs", "0014_rights_of_existing_teams"),
    ]

    operations = [
        migrations.AddField(
            model_name="publication",
            name="name",
            field=models.CharField(default="", max_length=120),
        ),
        migrations.CreateModel(
            name="KeptLinkLimits",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "budget",
                    models.DecimalField(
                        blank=True, decimal_places=2, max_digits=10, null=True, verbose_name="Budget for a month, $"
                    ),
                ),
                ("budget_month", models.PositiveIntegerField(default=0)),
                ("budget_percent", models.PositiveSmallIntegerField(default=0)),
                (
                    "per_minute",
                    models.PositiveIntegerField(default=10, verbose_name="Messages a minute, for each visitor"),
                ),
                ("per_day", models.PositiveIntegerField(default=500, verbose_name="Messages a day, in all")),
                ("takes_files", models.BooleanField(default=False, verbose_name="Visitors may attach files")),
                (
                    "graph",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graphs.graph"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
