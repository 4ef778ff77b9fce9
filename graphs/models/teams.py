from typing import Any

from django.contrib.auth.models import User
from django.db import models, transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from graphs.models.budgets import Budgeted


class MemberRole(models.IntegerChoices):
    """What a person may do in a team or to a graph. Each role may do all that the ones below it may."""

    CHAT = 0, _("Chat only")  # with what is published. It is 0 because the others are stored, so test for None
    VIEWER = 1, _("Viewer")
    EDITOR = 2, _("Editor")
    OWNER = 3, _("Owner")


class Team(Budgeted):
    name = models.CharField(_("Name"), max_length=150)
    home_of = models.OneToOneField(User, models.SET_NULL, null=True, related_name="home_team")

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=MemberRole.choices)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_membership")]


def own_team(user: User) -> Team:
    if team := Team.objects.filter(home_of=user).first():
        return team
    with transaction.atomic():
        team = Team.objects.create(name=user.username, home_of=user)
        Membership.objects.create(team=team, user=user, role=MemberRole.OWNER)
    return team


@receiver(post_save, sender=User)
def give_every_account_a_team(instance: User, created: bool, raw: bool, **signal: Any) -> None:
    if created and not raw:
        own_team(instance)
