from django.db import migrations

import graphs.models.fields


class Migration(migrations.Migration):
    dependencies = [("graphs", "0018_remarks_by_language")]

    operations = [migrations.AddField("document", "labels", graphs.models.fields.ExactJson(default=list))]
