"""What was spent. These rows hold no text, and outlast the runs, graphs and accounts that they name."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from graphs.models.graphs import Graph
from graphs.models.teams import Team


class Amounts(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, db_constraint=False, related_name="+")
    graph = models.ForeignKey(
        Graph, models.DO_NOTHING, db_constraint=False, db_index=False, null=True, related_name="+"
    )
    user = models.ForeignKey(User, models.DO_NOTHING, db_constraint=False, db_index=False, null=True, related_name="+")
    origin = models.CharField(max_length=10, db_column="way", blank=True)  # of its run, if it had one
    connection = models.CharField(max_length=80)
    calls = models.BigIntegerField(default=0)
    input_tokens = models.BigIntegerField(default=0)
    cached_tokens = models.BigIntegerField(default=0)  # of the input
    output_tokens = models.BigIntegerField(default=0)
    reasoning_tokens = models.BigIntegerField(default=0)  # of the output
    cost = models.BigIntegerField(default=0)  # in billionths of a dollar
    unpriced = models.BigIntegerField(default=0)  # calls whose cost is not known, and so is not in `cost`
    estimate = models.BigIntegerField(default=0)  # what budgets count for those

    class Meta:
        abstract = True


class Call(Amounts):
    """One request to a provider, or one that a test was spared."""

    OPEN = "open"  # the ending of one that is under way, or whose process died while it was

    run = models.UUIDField(null=True, db_index=True)
    step = models.TextField(blank=True)
    kind = models.CharField(max_length=10)
    model = models.CharField(max_length=200)
    ending = models.CharField(max_length=10)
    met_outage = models.BooleanField(default=False)  # it failed because the provider was not available
    lacks_price = models.BooleanField(default=False)  # its model has none, so its estimate is at the assumed rates
    # The tokens that its estimate is made from
    guessed_input = models.BigIntegerField(default=0)
    guessed_output = models.BigIntegerField(default=0)
    spared = models.BigIntegerField(default=0)  # what a reused reply would have cost
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["team", "connection", "model", "at"],
                condition=models.Q(lacks_price=True),
                name="calls_without_price",
            )
        ]


class Spending(Amounts):
    """The sum of a day's calls."""

    day = models.DateField()

    class Meta:
        indexes = [models.Index(fields=["team", "day"]), models.Index(fields=["graph", "day"])]
