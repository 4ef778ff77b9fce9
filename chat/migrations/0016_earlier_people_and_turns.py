"""Earlier conversations get their team and their person, and their turns get numbers and searchable errors."""

from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce

NUMBER_THE_TURNS = """
    UPDATE chat_run SET number = ranked.number
    FROM (
        SELECT id, ROW_NUMBER() OVER (PARTITION BY conversation_id ORDER BY started_at) AS number FROM chat_run
    ) AS ranked
    WHERE ranked.id = chat_run.id AND ranked.number > 1
"""


def name_teams_and_people(apps: Any, editor: Any) -> None:
    """The team that paid for a run's calls tells where its graph was then, even if it has moved since."""
    conversations = apps.get_model("chat", "Conversation").objects
    runs = apps.get_model("chat", "Run").objects.filter(conversation=OuterRef(OuterRef("pk")))
    paid_by = apps.get_model("graphs", "Call").objects.filter(run__in=runs.values("pk")).values("team")[:1]
    held_by = apps.get_model("graphs", "Graph").objects.filter(pk=OuterRef("graph")).values("team")
    conversations.update(team=Coalesce(Subquery(paid_by), Subquery(held_by)))
    conversations.filter(way__in=["draft", "team", "mcp", "test"]).update(person="@me")
    of_another_team = conversations.exclude(team=F("graph__team"))
    apps.get_model("chat", "Firing").objects.filter(run__conversation__in=of_another_team).delete()


def close_comments(apps: Any, editor: Any) -> None:
    """Where review is off, nothing tells which comments were written since it was turned off."""
    runs = apps.get_model("chat", "Run").objects.filter(conversation__graph__keeps_for_review=False)
    of_people = runs.exclude(conversation__way__in=["draft", "webhook", "schedule", "test"])
    of_people.exclude(comment="").update(private_comment=F("comment"), comment="")


def copy_errors(apps: Any, editor: Any) -> None:
    runs = apps.get_model("chat", "Run").objects
    for key in list(runs.filter(status="failed").values_list("pk", flat=True)):
        error = runs.values_list("reply", flat=True).get(pk=key).get("error", "")
        runs.filter(pk=key).update(error=error.replace("\0", "").encode(errors="replace").decode())


class Migration(migrations.Migration):
    dependencies = [("chat", "0015_people_and_turn_numbers")]

    operations = [
        migrations.RunSQL(NUMBER_THE_TURNS, migrations.RunSQL.noop),
        migrations.RunPython(name_teams_and_people, migrations.RunPython.noop),
        migrations.RunPython(close_comments, migrations.RunPython.noop),
        migrations.RunPython(copy_errors, migrations.RunPython.noop),
    ]
