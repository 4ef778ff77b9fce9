"""Teams keep the local MCP servers that they use. Accounts from single sign-on that only chat may no longer build."""

from typing import Any

from django.db import migrations
from django.db.models import F

CHAT, OWNER = 0, 3


def grant_servers_in_use(apps: Any, editor: Any) -> None:
    """In use means named by a draft, by a deleted graph, or by a release that is live or can be rolled back to."""
    servers = dict(apps.get_model("graphs", "LocalMcpServer").objects.values_list("name", "pk"))
    if not servers:
        return
    nodes = apps.get_model("graphs", "Node").objects.filter(type="tool_mcp")
    used = list(nodes.values_list("graph__team", "settings"))
    versions = apps.get_model("graphs", "Version").objects
    for table in ("Publication", "Release"):
        rows = apps.get_model("graphs", table).objects.values_list("graph__team", "version", "called")
        for team, version, called in rows:
            for document in versions.filter(pk__in=[version, *called.values()]).values_list("document", flat=True):
                used += [(team, node.get("settings", {})) for node in document["nodes"] if node["type"] == "tool_mcp"]
    named = {(team, str(settings.get("server"))) for team, settings in used}
    grant = apps.get_model("graphs", "LocalMcpGrant")
    grant.objects.bulk_create(grant(team_id=team, server_id=servers[name]) for team, name in named if name in servers)


def close_unused_teams_of_chat_only_accounts(apps: Any, editor: Any) -> None:
    """Whoever has built something, or has a higher role anywhere, keeps their rights."""
    memberships = apps.get_model("graphs", "Membership").objects
    own = memberships.filter(team__home_of=F("user"), role=OWNER)
    elsewhere = memberships.exclude(pk__in=own.values("pk"))
    unused = own.filter(
        team__graphs=None, team__connections=None, team__knowledge_bases=None, team__invitations=None
    ).exclude(team__in=elsewhere.values("team"))
    from_provider = unused.filter(
        user__in=apps.get_model("graphs", "Identity").objects.values("user"),
        user__password__startswith="!",  # Django's mark of an account with no password
        user__is_superuser=False,
    )
    higher_shares = apps.get_model("graphs", "Share").objects.filter(role__gt=CHAT)
    only_chat = from_provider.exclude(user__in=elsewhere.filter(role__gt=CHAT).values("user"))
    memberships.filter(pk__in=only_chat.exclude(user__in=higher_shares.values("user")).values("pk")).update(role=CHAT)


class Migration(migrations.Migration):
    dependencies = [("graphs", "0013_local_servers_by_team")]

    operations = [
        migrations.RunPython(grant_servers_in_use, migrations.RunPython.noop),
        migrations.RunPython(close_unused_teams_of_chat_only_accounts, migrations.RunPython.noop),
    ]
