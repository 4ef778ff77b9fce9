"""The administrator's page: allowed networks, local MCP servers and accounts."""

from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.forms import ModelForm
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from graphs.models import AllowedNetwork, LocalMcpServer
from graphs.teams import access
from graphs.teams.access import Request
from graphs.views.forms import LocalMcpServerForm, NetworkForm

_FORMS: dict[str, type[ModelForm]] = {"network": NetworkForm, "server": LocalMcpServerForm, "account": UserCreationForm}


@sensitive_post_parameters()
def page(request: Request) -> HttpResponse:
    access.administrator(request.user)
    posted = request.POST.get("add")
    forms = {name: form(request.POST if name == posted else None, prefix=name) for name, form in _FORMS.items()}
    forms["account"].fields["username"].widget.attrs.pop("autofocus", None)
    if posted in forms and forms[posted].is_valid():
        forms[posted].save()
        messages.success(request, _("Saved."))
        return redirect("administration")
    listed = {
        "networks": AllowedNetwork.objects.all(),
        "servers": LocalMcpServer.objects.all(),
        "accounts": User.objects.order_by("username"),
    }
    return render(request, "administration/page.html", {"forms": forms, **listed})


@require_POST
def remove(request: Request, kind: str, key: int) -> HttpResponse:
    access.administrator(request.user)
    if kind not in ("network", "server"):
        raise Http404
    (AllowedNetwork if kind == "network" else LocalMcpServer).objects.filter(pk=key).delete()
    return redirect("administration")


@sensitive_post_parameters()
def account(request: Request, user_id: int) -> HttpResponse:
    """Sets a password, or switches a flag. Administrators cannot lock themselves out."""
    access.administrator(request.user)
    user = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=user_id)
    form = SetPasswordForm(user, request.POST or None)
    if (flag := request.POST.get("switch", "")) in ("is_active", "is_superuser"):
        setattr(user, flag, not getattr(user, flag))
        user.save(update_fields=[flag])
    elif form.is_valid():
        form.save()
    else:
        return render(request, "administration/account.html", {"account": user, "form": form})
    messages.success(request, _("Saved."))
    return redirect("administration")
