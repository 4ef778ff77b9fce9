"""A page that says what an action will do, and asks before doing it."""

from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from graphs import models
from graphs.editing.dependents import graphs_needing
from graphs.teams import access


def is_to_be_asked(request: HttpRequest) -> bool:
    """Provod's own forms post `ask`. The same post without it, as a program sends it, acts at once."""
    return "ask" in request.POST


@dataclass
class Question:
    """A heading, what will follow, and the button that does it."""

    heading: str
    button: str
    is_harmful: bool = True
    consequences: list[tuple[str, list[str]]] = field(default_factory=list)

    def say(self, sentence: str) -> None:
        self.consequences.append((sentence, []))

    def add(self, sentence: str, names: list[str]) -> None:
        """Nothing is said if there are no names."""
        if names:
            self.consequences.append((sentence, names))

    def page(self, request: HttpRequest, *route_back: object) -> HttpResponse:
        route, *arguments = route_back
        fields = [(name, value) for name, value in request.POST.items() if name not in ("ask", "csrfmiddlewaretoken")]
        context = {"question": self, "fields": fields, "back": reverse(str(route), args=arguments)}
        return render(request, "confirm.html", context)


def used_by(user: User, team_id: int, kind: str, name: str) -> tuple[str, list[str]]:
    return _("These graphs use it, and will fail without it:"), names_for(user, graphs_needing(team_id, kind, name))


def names_for(user: User, graphs: list[models.Graph]) -> list[str]:
    """The names of those that the user may open, and a count of the rest."""
    seen = set(access.graphs_of(user).filter(pk__in=[graph.pk for graph in graphs]).values_list("pk", flat=True))
    names = [graph.name for graph in graphs if graph.pk in seen]
    if hidden := len(graphs) - len(names):
        names.append(_("Private graphs: %(count)s") % {"count": hidden})
    return names
