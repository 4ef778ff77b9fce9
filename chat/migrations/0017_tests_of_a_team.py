import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0016_earlier_people_and_turns"),
        ("graphs", "0017_open_calls"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="team",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graphs.team"
            ),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="team",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graphs.team"
            ),
        ),
        migrations.AddField(
            model_name="result",
            name="unchecked",
            field=models.BooleanField(default=False),
        ),
    ]
