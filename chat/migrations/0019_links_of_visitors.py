from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0018_teams_of_earlier_tests"),
    ]

    operations = [
        migrations.AddField(
            model_name="attachment",
            name="linked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="conversation",
            name="linked_at",
            field=models.DateTimeField(null=True),
        ),
    ]
