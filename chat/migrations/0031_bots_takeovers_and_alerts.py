import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import graphs.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0030_webhook_senders"),
        ("graphs", "0029_imported_triggers"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[("", "Graph"), ("held", "Held"), ("editor", "Editor"), ("notice", "Notice")],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="writer",
            field=graphs.models.fields.ExactJson(default=dict),
        ),
        migrations.AddField(
            model_name="trigger",
            name="is_failing",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="attachment",
            name="origin",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("team", "Team"),
                    ("public", "Public"),
                    ("api", "Api"),
                    ("program", "Program"),
                    ("mcp", "Mcp"),
                    ("webhook", "Webhook"),
                    ("schedule", "Schedule"),
                    ("telegram", "Telegram"),
                    ("slack", "Slack"),
                    ("test", "Test"),
                ],
                db_column="way",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="conversation",
            name="origin",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("team", "Team"),
                    ("public", "Public"),
                    ("api", "Api"),
                    ("program", "Program"),
                    ("mcp", "Mcp"),
                    ("webhook", "Webhook"),
                    ("schedule", "Schedule"),
                    ("telegram", "Telegram"),
                    ("slack", "Slack"),
                    ("test", "Test"),
                ],
                db_column="way",
                default="draft",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="trigger",
            name="kind",
            field=models.CharField(
                choices=[
                    ("webhook", "Webhook"),
                    ("schedule", "Schedule"),
                    ("telegram", "Telegram"),
                    ("slack", "Slack"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("failing", "Failing"),
                            ("recovered", "Recovered"),
                            ("lost", "Lost"),
                            ("back", "Back"),
                            ("called", "Called"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reference", models.CharField(blank=True, max_length=8)),
                ("cause", models.TextField(blank=True)),
                ("language", models.CharField(max_length=10)),
                ("mail_due", models.BooleanField(default=False)),
                ("is_dismissed", models.BooleanField(default=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "graph",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graphs.graph"),
                ),
                (
                    "trigger",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="chat.trigger"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bot",
            fields=[
                (
                    "trigger",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="bot",
                        serialize=False,
                        to="chat.trigger",
                    ),
                ),
                ("identity", models.CharField(max_length=64, null=True, unique=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("link", models.CharField(blank=True, max_length=500)),
                ("hears_mentions", models.BooleanField(default=True)),
                ("is_open", models.BooleanField(default=False)),
                ("holder", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("is_connected", models.BooleanField(default=False)),
                ("fault", models.TextField(blank=True)),
                ("is_lost", models.BooleanField(default=False)),
                (
                    "connection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="bots",
                        to="graphs.connection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outgoing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.CharField(max_length=200)),
                ("text", models.TextField(blank=True)),
                ("reply_to", models.CharField(blank=True, max_length=40)),
                ("sent", graphs.models.fields.ExactJson(default=dict)),
                ("answers", graphs.models.fields.ExactJson(default=dict)),
                ("waits_at", models.IntegerField(default=-1)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outgoing", to="chat.bot"
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="outgoing", to="chat.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Takeover",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField(blank=True)),
                ("after", models.PositiveIntegerField()),
                ("awaits_reply", models.BooleanField(default=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="takeover", to="chat.conversation"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BotPerson",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("is_let_in", models.BooleanField(default=False)),
                ("message", models.CharField(blank=True, max_length=200)),
                ("place", models.CharField(blank=True, max_length=200)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="people", to="chat.bot"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("bot", "key"), name="one_bot_person")],
            },
        ),
        migrations.CreateModel(
            name="Incoming",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("place", models.CharField(max_length=200)),
                ("arrival", graphs.models.fields.ExactJson(default=dict)),
                ("is_done", models.BooleanField(default=False)),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="incoming", to="chat.bot"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("is_done", False)), fields=["bot", "place"], name="arrivals_due")
                ],
                "constraints": [models.UniqueConstraint(fields=("bot", "key"), name="one_arrival")],
            },
        ),
    ]
