from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("graphs", "0023_earlier_bytes_and_words")]

    operations = [migrations.RemoveField("document", "content")]
