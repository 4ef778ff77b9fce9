import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import graphs.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("graphs", "0029_imported_triggers"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="connection",
            name="auth",
            field=models.CharField(
                choices=[
                    ("header", "A key in a header"),
                    ("query", "A key in the query"),
                    ("basic", "Basic: a user and a password"),
                    ("client_credentials", "OAuth, by client credentials"),
                    ("oauth", "OAuth, by browser"),
                ],
                default="header",
                max_length=20,
                verbose_name="Authentication",
            ),
        ),
        migrations.AddField(
            model_name="connection",
            name="authorization_url",
            field=models.CharField(blank=True, max_length=500, verbose_name="Authorization URL"),
        ),
        migrations.AddField(
            model_name="connection",
            name="client_id",
            field=models.CharField(blank=True, max_length=500, verbose_name="Client ID"),
        ),
        migrations.AddField(
            model_name="connection",
            name="issuer",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="connection",
            name="parameter",
            field=models.CharField(blank=True, max_length=80, verbose_name="Parameter"),
        ),
        migrations.AddField(
            model_name="connection",
            name="per_person",
            field=models.BooleanField(default=False, verbose_name="Each person signs in for themselves"),
        ),
        migrations.AddField(
            model_name="connection",
            name="scope",
            field=models.CharField(blank=True, max_length=2000, verbose_name="OAuth scope"),
        ),
        migrations.AddField(
            model_name="connection",
            name="token_url",
            field=models.CharField(blank=True, max_length=500, verbose_name="Token URL"),
        ),
        migrations.AddField(
            model_name="connection",
            name="username",
            field=models.CharField(blank=True, max_length=200, verbose_name="User"),
        ),
        migrations.CreateModel(
            name="SignIn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("terms", models.CharField(max_length=64)),
                ("is_shared", models.BooleanField(default=False)),
                ("bot", models.UUIDField(null=True)),
                ("sender", models.TextField(blank=True)),
                ("code_digest", models.CharField(blank=True, max_length=64)),
                ("sealed_token", models.TextField(blank=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("busy_until", models.DateTimeField(null=True)),
                ("fault", models.TextField(blank=True)),
                ("has_ended", models.BooleanField(default=False)),
                ("challenge", graphs.models.fields.ExactJson(default=dict)),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sign_ins", to="graphs.connection"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sign_ins",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_shared", True)), fields=("connection",), name="one_shared_sign_in"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("is_shared", False)), fields=("connection", "user"), name="one_own_sign_in"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("code_digest", "")),
                        fields=("connection", "bot", "sender"),
                        name="one_senders_sign_in",
                    ),
                ],
            },
        ),
    ]
