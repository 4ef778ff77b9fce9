from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare, salted_hmac

from graphs.editing import library
from graphs.models import own_team


def setup_token() -> str:
    """It is good until the first account exists."""
    return salted_hmac("provod.setup", "", algorithm="sha256").hexdigest()[:32]


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if User.objects.exists():
        return redirect("home")
    if not (settings.OPEN_SETUP or constant_time_compare(request.GET.get("token", ""), setup_token())):
        return render(request, "accounts/setup_closed.html", status=403)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    form.instance.is_superuser = form.instance.is_staff = True
    with transaction.atomic():
        if User.objects.exists():
            return redirect("home")
        user = form.save()
        graph = library.create_graph(own_team(user), user, library.example("chat"))
    login(request, user)
    return redirect(graph)


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponseBase:
    if not User.objects.exists():
        return redirect("setup")
    return LoginView.as_view(template_name="accounts/login.html", redirect_authenticated_user=True)(request)


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", "text/plain")
