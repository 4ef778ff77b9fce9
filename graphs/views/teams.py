from typing import Any

from django.http import HttpRequest

from graphs import access


def navigation(request: HttpRequest) -> dict[str, Any]:
    """A context processor. Its query runs only on pages that list the teams."""
    return {"my_teams": lambda: access.teams_of(request.user) if request.user.is_authenticated else []}


def remember_team(request: HttpRequest, team_id: int) -> None:
    if request.session.get("team") != team_id:
        request.session["team"] = team_id
