"""The administrator's choice of the built-in chat model."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from graphs import access
from graphs.access import Request
from graphs.connections import builtin_choice
from graphs.providers import builtin


def choice(request: Request) -> HttpResponse:
    """A POST changes it. A GET tells how far the change has come."""
    access.administrator(request.user)
    if request.method != "POST":
        return _progress(request)
    if request.POST.get("use") in builtin.OFFERED and not builtin.fixed_chat_model():
        builtin_choice.choose(request.POST["use"])
    elif request.POST.get("cancel") in builtin.OFFERED:
        builtin_choice.call_off(request.POST["cancel"])
    return redirect(reverse("administration", fragment="builtin-model"))


def _progress(request: Request) -> HttpResponse:
    """Only this part is swapped, since a button that is replaced under the pointer loses its click."""
    current = builtin_choice.current()
    if not current.is_fetching or request.GET.get("attempt") != str(current.attempt):
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "administration/model_progress.html", {"choice": current})


def context() -> dict[str, Any]:
    current = builtin_choice.current()
    return {
        "offered": builtin.OFFERED,
        "choice": current,
        "in_use": builtin.chat_model(current.model),
        "fixed": builtin.fixed_chat_model(),
    }
