"""Programs have so far called a published graph by its draft's name, so that is the name which it keeps."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def name_publications(apps: Any, editor: Any) -> None:
    graphs = apps.get_model("graphs", "Graph").objects.filter(pk=OuterRef("graph"))
    apps.get_model("graphs", "Publication").objects.update(name=Subquery(graphs.values("name")))


class Migration(migrations.Migration):
    dependencies = [("graphs", "0015_published_names_and_kept_limits")]

    operations = [migrations.RunPython(name_publications, migrations.RunPython.noop)]
