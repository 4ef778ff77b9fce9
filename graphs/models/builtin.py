from django.db import models


class BuiltinChoice(models.Model):
    """The chat model that the administrator chose, and one that is being fetched in its place. There is one row."""

    ONLY = 1

    model = models.CharField(max_length=200, blank=True)  # empty: the starter
    wanted = models.CharField(max_length=200, blank=True)
    attempt = models.PositiveIntegerField(default=0)  # rises with each choice, and only the latest may write
    failed = models.BooleanField(default=False)
    remark = models.TextField(blank=True)  # how far the fetching has come, or why it failed
    percent = models.PositiveSmallIntegerField(null=True)
    language = models.CharField(max_length=10, default="en")

    @property
    def is_fetching(self) -> bool:
        return bool(self.wanted) and not self.failed


def chosen_chat_model() -> str:
    return BuiltinChoice.objects.values_list("model", flat=True).first() or ""
