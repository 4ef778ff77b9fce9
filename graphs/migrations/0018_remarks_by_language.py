from django.db import migrations

import graphs.models.fields


def keep_remarks(apps, schema_editor):
    documents = apps.get_model("graphs", "Document").objects
    for key, language, remark in list(documents.exclude(remark="").values_list("pk", "language", "remark")):
        documents.filter(pk=key).update(remarks={language: remark})


class Migration(migrations.Migration):
    dependencies = [("graphs", "0017_open_calls")]

    operations = [
        migrations.AddField("document", "remarks", graphs.models.fields.ExactJson(default=dict)),
        migrations.RunPython(keep_remarks, migrations.RunPython.noop),
        migrations.RemoveField("document", "remark"),
        migrations.RemoveField("document", "language"),
    ]
