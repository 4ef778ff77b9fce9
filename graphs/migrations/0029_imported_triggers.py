from django.db import migrations

import graphs.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("graphs", "0028_mail_and_messengers"),
    ]

    operations = [
        migrations.AddField(
            model_name="importreport",
            name="triggers",
            field=graphs.models.fields.ExactJson(default=list),
        ),
    ]
