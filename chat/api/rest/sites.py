"""The sites of a knowledge base."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from pydantic import Field

from chat.api.rest.calls import ApiRequest, Body
from chat.api.rest.errors import or_refusal
from chat.api.rest.graphs import TeamId, team_of
from chat.api.rest.knowledge import File, base_of, latest_of
from graphs import access, models
from graphs.infra.database import in_database, in_transaction
from graphs.knowledge import labelling, sites
from graphs.knowledge.bases import found_or_made
from graphs.models import MemberRole

router = Router(tags=["knowledge"])


class SiteSettings(Body):
    """Of a site that exists, what is left out stays as it is."""

    url: str = Field("", description="A sitemap, or a page under whose path links are followed")
    page_limit: Annotated[int, Field(ge=1, le=models.Site.MOST_PAGES, strict=True)] = models.Site.USUAL_PAGES
    schedule: Literal["never", "daily", "weekly"] = "weekly"
    labels: list[str] = []

    def checked(self) -> dict[str, Any]:
        """Those that were given, as fields of the site. Raises Failure."""
        given = self.model_dump(exclude_unset=True)
        if "url" in given:
            given["address"] = sites.checked_address(given.pop("url"))
        if "labels" in given:
            given["labels"] = labelling.checked(self.labels)
        return given


class NewSite(SiteSettings):
    url: str = Field(description="A sitemap, or a page under whose path links are followed")


class LeftOutAddress(Schema):
    url: str
    remark: str


class LeftOut(Schema):
    reason: str = Field(description=", ".join(f"`{reason}`" for reason in models.Site.Reason.values))
    count: int
    examples: list[LeftOutAddress]


class Site(Schema):
    id: int
    url: str
    page_limit: int
    schedule: str
    labels: list[str]
    state: str = Field(description="`waiting` or `reading`, and in the end `ready` or `failed`")
    remark: str = Field(description="Why the last reading failed, or why missing pages are kept")
    read_at: datetime | None = Field(description="The end of the last reading that did not fail")
    page_count: int = Field(description="Of the pages that can be found")
    left_out: list[LeftOut]


class SiteWithPages(Site):
    pages: list[File]


class Sites(Schema):
    sites: list[Site]


@router.get("/knowledge/{name}/sites", response=or_refusal(Sites))
async def list_sites(request: ApiRequest, name: str, team: TeamId = None) -> dict[str, Any]:
    base = await in_database(base_of, request, name, team, MemberRole.VIEWER)
    return {"sites": await in_database(lambda: list(map(_described, base.sites.order_by("pk"))))}


@router.post("/knowledge/{name}/sites", response=or_refusal(Site))
async def add_site(request: ApiRequest, name: str, given: NewSite, team: TeamId = None) -> dict[str, Any]:
    """It is read in the background. If the base has that URL already, that site is changed and read again."""
    home = await in_database(team_of, access.manager(request.auth), team, MemberRole.EDITOR)
    settings = given.checked()
    return await in_database(lambda: _described(sites.add(found_or_made(home, name), **settings)))


@router.get("/knowledge/{name}/sites/{site_id}", response=or_refusal(SiteWithPages))
async def get_site(request: ApiRequest, name: str, site_id: int, team: TeamId = None) -> dict[str, Any]:
    site = await in_database(_site, request, name, site_id, team, MemberRole.VIEWER)
    return await in_database(lambda: _described(site) | {"pages": latest_of(site.pages())})


@router.patch("/knowledge/{name}/sites/{site_id}", response=or_refusal(Site))
async def change_site(
    request: ApiRequest, name: str, site_id: int, given: SiteSettings, team: TeamId = None
) -> dict[str, Any]:
    """With another URL or limit, it is read again."""
    site = await in_database(_site, request, name, site_id, team, MemberRole.EDITOR)
    await in_transaction(sites.change, site, **given.checked())
    return await in_database(_as_it_is_now, site)


@router.post("/knowledge/{name}/sites/{site_id}/read", response=or_refusal(Site))
async def read_site(request: ApiRequest, name: str, site_id: int, team: TeamId = None) -> dict[str, Any]:
    """Reads it again now, unless a reading is under way."""
    site = await in_database(_site, request, name, site_id, team, MemberRole.EDITOR)
    await in_transaction(sites.read_again, site)
    return await in_database(_as_it_is_now, site)


@router.delete("/knowledge/{name}/sites/{site_id}", response=or_refusal(None, 204))
async def delete_site(request: ApiRequest, name: str, site_id: int, team: TeamId = None) -> HttpResponse:
    """With its pages."""
    base = await in_database(base_of, request, name, team, MemberRole.EDITOR)
    if site := await in_database(base.sites.filter(pk=site_id).first):
        await in_database(sites.remove, site)
    return HttpResponse(status=204)


def _site(request: ApiRequest, name: str, site_id: int, team: int | None, need: MemberRole) -> models.Site:
    return get_object_or_404(base_of(request, name, team, need).sites, pk=site_id)


def _as_it_is_now(site: models.Site) -> dict[str, Any]:
    return _described(get_object_or_404(models.Site, pk=site.pk))


def _described(site: models.Site) -> dict[str, Any]:
    as_stored = ("id", "page_limit", "schedule", "labels", "state", "remark", "read_at")
    named_anew = {"url": site.address, "page_count": site.page_counts()["searchable"], "left_out": site.omissions}
    return {name: getattr(site, name) for name in as_stored} | named_anew
