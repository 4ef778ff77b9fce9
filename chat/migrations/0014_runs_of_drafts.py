"""Earlier runs in the editor get their graph and their author, by which the editor lists them."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def name_the_authors(apps: Any, editor: Any) -> None:
    conversation = apps.get_model("chat", "Conversation").objects.filter(pk=OuterRef("conversation"))
    in_editor = apps.get_model("chat", "Run").objects.filter(conversation__way="draft")
    in_editor.update(draft=Subquery(conversation.values("graph")), author=Subquery(conversation.values("user")))


class Migration(migrations.Migration):
    dependencies = [("chat", "0013_packed_journals")]

    operations = [migrations.RunPython(name_the_authors, migrations.RunPython.noop)]
