"""Earlier runs are counted on the Activity page. Their text stays private, and their cost is unknown."""

from typing import Any

from django.db import migrations
from django.db.models import Count, OuterRef, Q, Subquery
from django.db.models.functions import TruncDate


def take_up_runs(apps: Any, editor: Any) -> None:
    runs, day = apps.get_model("chat", "Run").objects, apps.get_model("chat", "Day")
    conversations = apps.get_model("chat", "Conversation").objects.exclude(way="draft")
    runs.update(metered=False, published=Subquery(conversations.filter(pk=OuterRef("conversation")).values("graph")))
    ended = runs.exclude(published=None).exclude(status__in=("running", "waiting")).order_by()
    days = ended.values_list("published", TruncDate("started_at"))
    day.objects.bulk_create(
        day(graph_id=graph, day=date, runs=count, failures=failures)
        for graph, date, count, failures in days.annotate(Count("pk"), failed=Count("pk", filter=Q(status="failed")))
    )


class Migration(migrations.Migration):
    dependencies = [("chat", "0011_activity_and_tests"), ("graphs", "0009_earlier_publications")]

    operations = [migrations.RunPython(take_up_runs, migrations.RunPython.noop)]
