import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("graphs", "0012_link_times"),
    ]

    operations = [
        migrations.CreateModel(
            name="LocalMcpGrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graphs.localmcpserver"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graphs.team"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="localmcpserver",
            name="teams",
            field=models.ManyToManyField(
                related_name="local_servers", through="graphs.LocalMcpGrant", to="graphs.team"
            ),
        ),
        migrations.AddConstraint(
            model_name="localmcpgrant",
            constraint=models.UniqueConstraint(fields=("server", "team"), name="one_local_mcp_grant"),
        ),
    ]
