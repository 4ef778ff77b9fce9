from django.db import migrations, models

import graphs.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0029_threads"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="headers",
            field=graphs.models.fields.ExactJson(default=dict),
        ),
        migrations.AddField(
            model_name="trigger",
            name="expressions",
            field=graphs.models.fields.ExactJson(default=dict),
        ),
        migrations.AddField(
            model_name="trigger",
            name="reply",
            field=models.CharField(
                choices=[("accepted", "At once, that it was accepted"), ("answer", "With the graph's answer")],
                default="accepted",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="trigger",
            name="signature",
            field=models.CharField(
                choices=[
                    ("github", "GitHub"),
                    ("stripe", "Stripe"),
                    ("slack", "Slack"),
                    ("standard", "Standard Webhooks, Svix"),
                    ("token", "A token in a header"),
                ],
                default="github",
                max_length=10,
            ),
        ),
    ]
