"""Earlier test runs, and earlier cases that were made from conversations, are bound to their team."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce


def find_teams(apps: Any, editor: Any) -> None:
    """The team that paid for a run's calls tells where its graph was then. With no calls, it is the present one."""
    calls = apps.get_model("graphs", "Call").objects.values("team")
    present = Subquery(apps.get_model("graphs", "Graph").objects.filter(pk=OuterRef("graph")).values("team"))
    paid_for_source = Subquery(calls.filter(run=OuterRef("source"))[:1])
    apps.get_model("chat", "Case").objects.exclude(source=None).update(team=Coalesce(paid_for_source, present))
    runs = apps.get_model("chat", "Result").objects.filter(evaluation=OuterRef(OuterRef("pk"))).values("run")
    paid_for_results = Subquery(calls.filter(run__in=runs)[:1])
    apps.get_model("chat", "Evaluation").objects.update(team=Coalesce(paid_for_results, present))


class Migration(migrations.Migration):
    dependencies = [("chat", "0017_tests_of_a_team")]

    operations = [migrations.RunPython(find_teams, migrations.RunPython.noop)]
