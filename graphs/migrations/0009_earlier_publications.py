"""People were promised that what they write is theirs alone, so what is published already is not kept for review."""

from typing import Any

from django.db import migrations


def take_up_publications(apps: Any, editor: Any) -> None:
    publications = apps.get_model("graphs", "Publication").objects.all()
    apps.get_model("graphs", "Graph").objects.filter(pk__in=publications.values("graph")).update(keeps_for_review=False)
    release = apps.get_model("graphs", "Release")
    release.objects.bulk_create(
        release(graph_id=each.graph_id, version_id=each.version_id, called=each.called, at=each.published_at)
        for each in publications
    )


class Migration(migrations.Migration):
    dependencies = [("graphs", "0008_costs_and_releases")]

    operations = [migrations.RunPython(take_up_publications, migrations.RunPython.noop)]
