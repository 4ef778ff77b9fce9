from django.db import migrations, models

import graphs.models.fields

KEYS = ("draft", "team", "public", "api", "program", "mcp", "webhook", "schedule", "test")
ORIGINS = [(key, key.title()) for key in KEYS]
INDEX = "chat_conver_graph_i_b2e05c_idx"


class Migration(migrations.Migration):
    dependencies = [("chat", "0026_leases")]

    # The fields get the names that the code and the interface use. Their columns stay as they are.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveIndex("conversation", INDEX),
                migrations.RenameField("conversation", "way", "origin"),
                migrations.AlterField(
                    "conversation",
                    "origin",
                    models.CharField(choices=ORIGINS, db_column="way", default="draft", max_length=10),
                ),
                migrations.RenameField("attachment", "way", "origin"),
                migrations.AlterField(
                    "attachment", "origin", models.CharField(choices=ORIGINS, db_column="way", max_length=10)
                ),
                migrations.RenameField("run", "rehearsal", "evaluation_context"),
                migrations.AlterField(
                    "run", "evaluation_context", graphs.models.fields.ExactJson(db_column="rehearsal", default=dict)
                ),
                migrations.AddIndex(
                    "conversation", models.Index(fields=["graph", "user", "origin", "used_at"], name=INDEX)
                ),
            ]
        )
    ]
