from django.db import migrations, models


def drop_queued_runs(apps, schema_editor):
    """A running run with no lease is due, so its job in a cluster's queue is no longer needed."""
    if "procrastinate_jobs" in schema_editor.connection.introspection.table_names():
        schema_editor.execute("DELETE FROM procrastinate_jobs WHERE task_name = 'run'")


class Migration(migrations.Migration):
    dependencies = [("chat", "0025_shrinking_sqlite_file")]

    operations = [
        migrations.AddField("run", "lease_until", models.DateTimeField(null=True)),
        migrations.RunPython(drop_queued_runs, migrations.RunPython.noop),
    ]
