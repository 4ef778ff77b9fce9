"""What `Prepared` saves: `python -m benchmarks.queries` times each such query against the same one through the ORM."""

import os
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from uuid import uuid4

import django

REPEATS = 300


def microseconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=REPEATS, repeat=5)) / REPEATS * 1e6


def through_the_orm(prepared, *arguments: object) -> list:
    from django.db.models import Value

    return list(prepared._build(*map(Value, arguments)))


def main() -> None:
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import transaction

    from chat import access as chat_access
    from chat.runs import history, submitting
    from graphs import access
    from graphs.editing import library
    from graphs.models import ApiToken, own_team
    from graphs.publishing import launches

    call_command("migrate", verbosity=0)
    ada = User.objects.create_user("ada")
    graph = library.create_graph(own_team(ada), ada, library.example("chat"))
    launches.publish(graph, ada)
    digest = ApiToken.digest_of(ApiToken.issue(ada, "benchmark"))
    run = submitting.accept(chat_access.draft_grant(ada, graph.pk), submitting.Submission(uuid4(), uuid4(), "Hi")).run
    before = (run.conversation_id, run.number)
    queries = {
        "the graph, with the user's role": (access._GRAPH.first, ada.pk, graph.pk),
        "its publication": (access._PUBLICATION.first, graph.pk),
        "a token's user": (access._TOKEN_HOLDER.first, digest, run.started_at),
        "the conversation": (submitting._CONVERSATION.first, run.conversation_id),
        "whether the message is known": (submitting._KNOWN_RUN.first, run.conversation_id, uuid4()),
        "the last turn": (submitting._LAST_RUN.first, run.conversation_id),
        "runs under way": (submitting._RUNNING.count,),
        "earlier turns": (history._TURNS.tuples, *before),
        "a memory's records": (history._RECORDS.tuples, "memory", *before),
    }
    print(f"{'':<36}{'prepared, µs':>14}{'ORM, µs':>10}{'ratio':>8}")
    with transaction.atomic():
        for name, (method, *arguments) in queries.items():
            prepared = microseconds(partial(method, *arguments))
            usual = microseconds(partial(through_the_orm, method.__self__, *arguments))
            print(f"{name:<36}{prepared:>14.0f}{usual:>10.0f}{usual / prepared:>8.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(PROVOD_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="provod.settings")
        django.setup()
        main()
