import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import graphs.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("graphs", "0019_labels"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="is_outdated",
            field=models.BooleanField(db_index=True, default=False),
        ),
        migrations.AddField(
            model_name="document",
            name="is_recognised",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="document",
            name="own_title",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("address", models.TextField()),
                ("page_limit", models.PositiveIntegerField(default=100)),
                (
                    "schedule",
                    models.CharField(
                        choices=[("daily", "Every day"), ("weekly", "Every week"), ("never", "Only on demand")],
                        default="weekly",
                        max_length=10,
                    ),
                ),
                ("labels", graphs.models.fields.ExactJson(default=list)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("reading", "Reading"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("remarks", graphs.models.fields.ExactJson(default=dict)),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("fetched", models.PositiveIntegerField(default=0)),
                ("read_at", models.DateTimeField(null=True)),
                ("left_out", graphs.models.fields.ExactJson(default=dict)),
                ("shrunk_at", models.DateTimeField(null=True)),
                (
                    "base",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sites", to="graphs.knowledgebase"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="site",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="documents", to="graphs.site"
            ),
        ),
    ]
