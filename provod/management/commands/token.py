from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from graphs import access
from graphs.models import ApiToken
from graphs.models.fields import one_line
from graphs.models.sharing import LONGEST_TOKEN_DAYS
from provod.management.support import user_named


class Command(BaseCommand):
    help = "Makes an API token for a user, or revokes one. The last line printed is the new token."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--name", default="Command line")
        parser.add_argument(
            "--scope",
            choices=ApiToken.Scope.values,
            default="run",
            help="with manage, it also reads and changes graphs",
        )
        parser.add_argument("--days", type=int, help="after which it expires")
        parser.add_argument("--revoke", metavar="NAME", help="revoke the user's tokens of this name instead")

    def handle(
        self, *args: Any, username: str, name: str, scope: str, days: int | None, revoke: str | None, **options: Any
    ) -> None:
        if days is not None and not 1 <= days <= LONGEST_TOKEN_DAYS:
            raise CommandError(f"--days must be from 1 to {LONGEST_TOKEN_DAYS}.")
        user = user_named(username)
        if revoke is None:
            if reviewed := access.reviewed_names(user):
                self.stderr.write(f"Editors may read what is sent to these graphs, for review: {', '.join(reviewed)}")
            self.stdout.write(ApiToken.issue(user, one_line(name, 80), scope, days))
        elif not user.api_tokens.filter(name=revoke).delete()[0]:
            raise CommandError(f"{username} has no token named “{revoke}”.")
