from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("chat", "0023_earlier_journals_and_costs")]

    operations = [migrations.RemoveField("journalpage", "events"), migrations.RemoveField("run", "metered")]
