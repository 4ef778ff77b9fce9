"""A graph with test cases, for the tests of test runs."""

import asyncio
from uuid import uuid4

from chat.evaluations import comparing, starting
from chat.evaluations.spec import Check, Spec
from chat.models import Evaluation
from graphs import access
from graphs.editing import edits
from graphs.infra.database import in_database


class Suite:
    """A graph with its cases."""

    def __init__(self, graph, user):
        self.id, self.user = graph.pk, user

    @property
    def graph(self):
        return access.graph(self.user, self.id)

    async def start(self, key=None, **options):
        return await in_database(
            lambda: starting.start(self.graph, self.user, key or uuid4(), starting.Options(**options))
        )

    async def ended(self, evaluation):
        row = comparing.with_figures(Evaluation.objects.filter(pk=evaluation.pk))
        async with asyncio.timeout(60):
            while (found := await in_database(row.get)).state == "running":
                await asyncio.sleep(0.02)
        found.all = await in_database(list, found.results.all())
        return found

    async def run(self, **options):
        return await self.ended(await self.start(**options))

    async def change(self, key, **settings):
        await in_database(
            lambda: edits.apply(self.graph, self.user, {"op": "settings", "node": key, "settings": settings})
        )


def case(*turns, **checks):
    return Spec(list(turns), checks=[Check(*pair) for pair in checks.items()])
