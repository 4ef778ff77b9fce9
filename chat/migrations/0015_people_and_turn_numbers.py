import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0014_runs_of_drafts"),
        ("graphs", "0012_link_times"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="run",
            options={"ordering": ["number"]},
        ),
        migrations.RemoveIndex(
            model_name="run",
            name="chat_run_convers_b36484_idx",
        ),
        migrations.RemoveIndex(
            model_name="userstate",
            name="chat_userst_graph_i_6cc0c7_idx",
        ),
        migrations.AddField(
            model_name="conversation",
            name="person",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="conversation",
            name="team",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="graphs.team",
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="trigger",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="chat.trigger"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="error",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="run",
            name="number",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="run",
            name="private_comment",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="userstate",
            name="person",
            field=models.CharField(default="@me", max_length=500),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="userstate",
            name="team",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graphs.team"
            ),
        ),
        migrations.AddField(
            model_name="userstate",
            name="trigger",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="chat.trigger"
            ),
        ),
        migrations.AlterField(
            model_name="userstate",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["conversation", "number"], name="chat_run_convers_75495e_idx"),
        ),
        migrations.AddIndex(
            model_name="userstate",
            index=models.Index(fields=["graph", "person", "user"], name="chat_userst_graph_i_049e76_idx"),
        ),
    ]
