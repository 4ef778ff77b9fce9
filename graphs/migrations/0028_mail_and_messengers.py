from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("graphs", "0027_writable_databases"),
    ]

    operations = [
        migrations.AddField(
            model_name="connection",
            name="sealed_app_token",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="connection",
            name="sender",
            field=models.CharField(blank=True, max_length=300, verbose_name="Sender"),
        ),
    ]
