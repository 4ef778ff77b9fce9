"""What visitors have used since a graph's present link was made belongs to that link."""

from typing import Any

from django.db import migrations


def name_the_links(apps: Any, editor: Any) -> None:
    links = apps.get_model("graphs", "Publication").objects.exclude(linked_at=None).values_list("graph", "linked_at")
    for graph, linked_at in list(links):
        for name in ("Conversation", "Attachment"):
            rows = apps.get_model("chat", name).objects.filter(graph=graph, way="public", used_at__gte=linked_at)
            rows.update(linked_at=linked_at)


class Migration(migrations.Migration):
    dependencies = [("chat", "0019_links_of_visitors"), ("graphs", "0012_link_times")]

    operations = [migrations.RunPython(name_the_links, migrations.RunPython.noop)]
