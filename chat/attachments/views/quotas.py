"""The page that shows how full a user's quotas for attachments are, and empties them."""

from typing import NamedTuple

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from chat.attachments import quotas
from chat.attachments.quotas import VISITOR_ORIGINS
from chat.models import Attachment
from chat.runs.steering import stop_run
from graphs import access
from graphs.access import Request
from graphs.models import MemberRole
from graphs.pages.confirming import Confirmation


class QuotaRow(NamedTuple):
    quota: quotas.StorageQuota
    title: str
    description: str
    file_count: int
    size: int

    @property
    def megabytes(self) -> float:
        return max(self.size / 10**6, 0.1) if self.size else 0


def quotas_page(request: Request) -> HttpResponse:
    rows = _rows_of(request.user)
    if request.method != "POST":
        return render(request, "attachments/quotas.html", {"rows": rows, "limit": settings.ATTACHMENT_MEGABYTES})
    if not (row := next((each for each in rows if each.quota.key == request.POST.get("quota")), None)):
        return redirect("attachment_quotas")  # a link's quota that has been emptied meanwhile
    question = Confirmation(_("Delete all the files in “%(name)s”?") % {"name": row.title}, _("Delete"))
    question.say(row.description)
    question.say(_("The conversations stay, but their files can no longer be opened or read. This cannot be undone."))
    if waiting := row.quota.waiting_visitors():
        sentence = _("Runs that hold some of them and wait for a visitor's answer are stopped: %(count)s.")
        question.say(sentence % {"count": len(waiting)})
    if question.is_unanswered(request):
        return question.page(request, "attachment_quotas")
    for run_id in waiting:
        stop_run(run_id)
    row.quota.empty()
    if row.quota.usage()[0]:
        messages.info(request, _("The files of runs that have not ended were kept."))
    else:
        messages.success(request, _("The files have been deleted."))
    return redirect("attachment_quotas")


def _rows_of(user: User) -> list[QuotaRow]:
    """The user's own two, and one for each graph of theirs to which visitors have brought files."""
    brought = Attachment.objects.filter(graph=OuterRef("pk"), origin__in=VISITOR_ORIGINS)
    edited = access.graphs_of(user, MemberRole.EDITOR).filter(Exists(brought)).select_related("team").order_by("name")
    linked = [graph for graph in edited if access.role_in(graph) is MemberRole.OWNER]
    by_link = _("What visitors attached by its public link, in the team “%(team)s”.")
    described = [
        (quotas.of_chats(user.pk), _("Your chats"), _("What you attached in the editor and on chat pages.")),
        (
            quotas.of_programs(user.pk),
            _("Your programs"),
            _("What came with your API tokens, triggers and tests."),
        ),
        *((quotas.of_visitors(graph.pk), graph.name, by_link % {"team": graph.team.name}) for graph in linked),
    ]
    return [QuotaRow(quota, title, description, *quota.usage()) for quota, title, description in described]
