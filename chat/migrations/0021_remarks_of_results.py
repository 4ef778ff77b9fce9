from django.db import migrations

import graphs.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0020_links_of_earlier_visitors"),
    ]

    operations = [
        migrations.AddField(
            model_name="result",
            name="remarks",
            field=graphs.models.fields.ExactJson(default=list),
        ),
    ]
