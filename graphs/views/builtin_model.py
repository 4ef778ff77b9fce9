"""The administrator's choice of the built-in chat model."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from graphs import builtin_choice
from graphs.providers import builtin
from graphs.teams import access
from graphs.teams.access import Request


def choice(request: Request) -> HttpResponse:
    """The part of the administrator's page that shows it. A POST changes it."""
    access.administrator(request.user)
    if request.method != "POST":
        return render(request, "administration/builtin_models.html", context())
    if request.POST.get("use") in builtin.OFFERED and not builtin.fixed_chat_model():
        builtin_choice.choose(request.POST["use"])
    elif request.POST.get("cancel") in builtin.OFFERED:
        builtin_choice.call_off(request.POST["cancel"])
    return redirect(reverse("administration", fragment="builtin-model"))


def context() -> dict[str, Any]:
    current = builtin_choice.current()
    return {
        "offered": builtin.OFFERED,
        "choice": current,
        "in_use": builtin.chat_model(current.model),
        "fixed": builtin.fixed_chat_model(),
    }
