"""A page that says what an action will do, and asks before doing it."""

import hashlib
from dataclasses import dataclass, field

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from graphs import access, models
from graphs.editing.dependents import graphs_needing


def is_to_be_asked(request: HttpRequest) -> bool:
    """Provod's own forms post `ask`. The same post without it, as a program sends it, acts at once."""
    return "ask" in request.POST


@dataclass
class Confirmation:
    """A heading, what will follow, and the button that does it."""

    heading: str
    button: str
    is_harmful: bool = True
    consequences: list[tuple[str, list[str]]] = field(default_factory=list)
    keys: list[object] = field(default_factory=list)  # of what is at stake, where its names do not tell it apart

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii((self.consequences, self.keys)).encode()).hexdigest()

    def is_unanswered(self, request: HttpRequest) -> bool:
        """True if it is yet to be asked, or if the consequences have changed since the page showed them."""
        return is_to_be_asked(request) or self._is_stale(request)

    def _is_stale(self, request: HttpRequest) -> bool:
        return request.POST.get("shown", self.fingerprint) != self.fingerprint

    def say(self, sentence: str) -> None:
        self.consequences.append((sentence, []))

    def add(self, sentence: str, names: list[str]) -> None:
        """Nothing is said if there are no names."""
        if names:
            self.consequences.append((sentence, names))

    def page(
        self, request: HttpRequest, *route_back: object, template: str = "confirm.html", **details: object
    ) -> HttpResponse:
        """Another template extends that one, and shows the details."""
        route, *arguments = route_back
        if self._is_stale(request):
            messages.warning(request, _("Nothing was done, because something has changed meanwhile. Look again."))
        posted = {name: value for name, value in request.POST.items() if name not in ("ask", "csrfmiddlewaretoken")}
        fields = list((posted | {"shown": self.fingerprint}).items())
        context = {"question": self, "fields": fields, "back": reverse(str(route), args=arguments)}
        return render(request, template, context | details)


def used_by(user: User, team_id: int, kind: str, name: str) -> tuple[str, list[str]]:
    return _("These graphs use it, and will fail without it:"), names_for(user, graphs_needing(team_id, kind, name))


def names_for(user: User, graphs: list[models.Graph]) -> list[str]:
    """The names of those that the user may open, and a count of the rest."""
    seen = set(access.graphs_of(user).filter(pk__in=[graph.pk for graph in graphs]).values_list("pk", flat=True))
    names = [graph.name for graph in graphs if graph.pk in seen]
    if hidden := len(graphs) - len(names):
        names.append(_("Private graphs: %(count)s") % {"count": hidden})
    return names
