from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("graphs", "0024_bytes_only_in_pieces"), ("chat", "0026_leases")]

    # The fields get the names that the code and the interface use. Their columns stay as they are.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("call", "way", "origin"),
                migrations.AlterField("call", "origin", models.CharField(blank=True, db_column="way", max_length=10)),
                migrations.RenameField("spending", "way", "origin"),
                migrations.AlterField(
                    "spending", "origin", models.CharField(blank=True, db_column="way", max_length=10)
                ),
            ]
        )
    ]
