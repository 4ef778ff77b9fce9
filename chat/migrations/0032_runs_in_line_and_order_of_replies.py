from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0031_bots_takeovers_and_alerts"),
    ]

    operations = [
        migrations.AddField(
            model_name="outgoing",
            name="follows_answers",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="ticket",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="userstate",
            name="outlasts_retry",
            field=models.BooleanField(default=False),
        ),
    ]
