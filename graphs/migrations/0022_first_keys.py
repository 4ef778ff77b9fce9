from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("graphs", "0021_outdated_files")]

    operations = [migrations.AddField("passage", "first_key", models.BigIntegerField(null=True))]
