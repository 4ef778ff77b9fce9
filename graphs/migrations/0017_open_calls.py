"""Calls tell of outages and of missing prices. Earlier ones with no price count once they are given one."""

from typing import Any

from django.db import migrations, models


def mark_calls_without_price(apps: Any, editor: Any) -> None:
    apps.get_model("graphs", "Call").objects.filter(ending="ok", unpriced=1, input_tokens__gt=0).update(
        lacks_price=True
    )


class Migration(migrations.Migration):
    dependencies = [
        ("graphs", "0016_earlier_published_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="call",
            name="guessed_input",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="call",
            name="guessed_output",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="call",
            name="lacks_price",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="call",
            name="met_outage",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("lacks_price", True)),
                fields=["team", "connection", "model", "at"],
                name="calls_without_price",
            ),
        ),
        migrations.RunPython(mark_calls_without_price, migrations.RunPython.noop),
    ]
