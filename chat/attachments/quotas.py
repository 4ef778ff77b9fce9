"""The storage quotas of attachments. Each fills apart from the others, and somebody can empty it."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from chat.models import Attachment, Run
from chat.origins import EDITOR, MESSENGERS, PUBLIC, TEAM_PAGE
from graphs.engine.phrases import Failure, Phrase, _
from graphs.infra import erasing

CHAT_ORIGINS = (EDITOR.key, TEAM_PAGE.key)
VISITOR_ORIGINS = (PUBLIC.key, *MESSENGERS)
UNSENT_GRACE = timedelta(hours=1)


@dataclass(frozen=True)
class StorageQuota:
    """The files that count towards one `PROVOD_ATTACHMENT_MEGABYTES`."""

    key: str  # names it in a form
    holds: Q
    refusal: Phrase  # for a file that does not fit
    unsent_grace: timedelta = UNSENT_GRACE  # after this, a file that was never sent gives way to a new one

    def usage(self) -> tuple[int, int]:
        """The number of its files, and their bytes."""
        totals = self._files().aggregate(count=Count("pk", filter=Q(source=None)), size=Sum("weight", default=0))
        return totals["count"], totals["size"]

    def make_space(self, size: int, may_evict: bool = True) -> None:
        """Deletes the oldest unsent files if that makes a file of this size fit. Otherwise raises Failure."""
        if (missing := self.usage()[1] + size - settings.ATTACHMENT_MEGABYTES * 10**6) <= 0:
            return None
        unsent = self._files().filter(conversation=None, used_at__lte=timezone.now() - self.unsent_grace)
        oldest = list(unsent.order_by("used_at").values_list("pk", "weight")) if may_evict else []
        for count, freed in enumerate(accumulate(weight for _key, weight in oldest), 1):
            if freed >= missing:
                return _delete(unsent.filter(pk__in=[key for key, _weight in oldest[:count]]))
        raise Failure(self.refusal)

    def waiting_visitors(self) -> list[UUID]:
        """The runs that hold its files while they wait for a visitor, who may never come back."""
        conversations = self._files().filter(origin__in=VISITOR_ORIGINS).values("conversation")
        waiting = Run.objects.filter(conversation__in=conversations, status=Run.WAITING)
        return list(waiting.order_by("pk").values_list("pk", flat=True))

    def empty(self) -> None:
        """Deletes its files, except those that an unfinished run may still read."""
        unfinished = Run.objects.filter(status__in=Run.UNFINISHED, stop_requested=False)
        # A file of an earlier message to `/v1` belongs to no conversation.
        same_caller = unfinished.filter(
            conversation__graph=OuterRef("graph"),
            conversation__origin=OuterRef("origin"),
            conversation__user=OuterRef("user"),
        )
        in_use = Q(conversation__in=unfinished.values("conversation")) | Q(Exists(same_caller), conversation=None)
        _delete(self._files().exclude(in_use))

    def _files(self) -> QuerySet[Attachment]:
        return Attachment.objects.filter(self.holds)


def of_chats(user_id: int) -> StorageQuota:
    """What the user has attached in the editor and on chat pages."""
    refusal = _(
        "Your attachments have filled their quota of %(limit)s MB. Delete some under Attachments, in your "
        "account's menu.",
        limit=settings.ATTACHMENT_MEGABYTES,
    )
    return StorageQuota("chats", Q(user=user_id, origin__in=CHAT_ORIGINS), refusal)


def of_programs(user_id: int) -> StorageQuota:
    """What the user's tokens, triggers and tests have brought in."""
    refusal = _(
        "Attachments from programs have filled their quota of %(limit)s MB. Delete them under Attachments, in "
        "the menu of the account that the programs run as.",
        limit=settings.ATTACHMENT_MEGABYTES,
    )
    return StorageQuota("programs", Q(user=user_id) & ~Q(origin__in=CHAT_ORIGINS), refusal)


def of_visitors(graph_id: UUID) -> StorageQuota:
    """Their unsent files give way at once, or anybody could fill the quota without sending a message."""
    refusal = _("This chat's storage quota is full, so it cannot take more files just now.")
    return StorageQuota(str(graph_id), Q(graph=graph_id, origin__in=VISITOR_ORIGINS), refusal, unsent_grace=timedelta())


def quota_for(graph_id: UUID, origin: str, user_id: int | None) -> StorageQuota:
    if user_id is None:
        return of_visitors(graph_id)
    return of_chats(user_id) if origin in CHAT_ORIGINS else of_programs(user_id)


def _delete(files: QuerySet[Attachment]) -> None:
    """Without its digest a file is out of reach, so nobody reads one that has lost some of its pieces."""
    whole = files.exclude(digest="")  # any other is still arriving
    while keys := list(whole.values_list("pk", flat=True)[: erasing.ROWS]):
        whole.filter(pk__in=keys).update(digest="")
        erasing.erase(Attachment.objects.filter(pk__in=keys, digest=""))
