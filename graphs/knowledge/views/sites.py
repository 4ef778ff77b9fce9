"""The sites of a knowledge base."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.engine.phrases import Failure
from graphs.knowledge import labelling, sites
from graphs.models import MemberRole, Site

PAGES_LISTED = 100


class SiteForm(forms.Form):
    address = forms.CharField(
        label=_("Sitemap, or first page"),
        help_text=_("From a page, links are followed as long as they stay under its path."),
        widget=forms.TextInput({"inputmode": "url", "placeholder": "https://example.com/help/"}),
    )
    page_limit = forms.IntegerField(
        label=_("Pages, at most"), min_value=1, max_value=Site.MOST_PAGES, initial=Site.USUAL_PAGES
    )
    schedule = forms.ChoiceField(label=_("How often to read it"), choices=Site.Schedule, initial=Site.Schedule.WEEKLY)
    labels = forms.CharField(label=_("Labels"), help_text=_("Optional, with commas between them."), required=False)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for field in self.fields.values():  # `changed_data` is then what this person changed, on however old a page
            field.show_hidden_initial = True

    def clean_address(self) -> str:
        try:
            return sites.checked_address(self.cleaned_data["address"])
        except Failure as failure:
            raise forms.ValidationError(str(failure)) from None

    def clean_labels(self) -> list[str]:
        try:
            return labelling.checked(labelling.split(self.cleaned_data["labels"]))
        except Failure as failure:
            raise forms.ValidationError(str(failure)) from None


def new(request: Request, base_id: int) -> HttpResponse:
    base = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    form = SiteForm(request.POST or None)
    if form.is_valid():
        try:
            if base.sites.filter(address=form.cleaned_data["address"]).exists():  # its labels must not be lost unseen
                form.add_error("address", str(sites.ALREADY_THERE))
            else:
                sites.add(base, **form.cleaned_data)
                return redirect(base)
        except Failure as failure:
            form.add_error(None, str(failure))
    context = {"team": access.team(request.user, base.team_id), "base": base, "form": form}
    return render(request, "knowledge/site_new.html", context)


def site(request: Request, base_id: int, site_id: int) -> HttpResponse:
    base = access.knowledge(request.user, base_id, MemberRole.EDITOR if request.method == "POST" else MemberRole.VIEWER)
    found = get_object_or_404(base.sites, pk=site_id)
    stored = {"address": found.address, "page_limit": found.page_limit, "schedule": found.schedule}
    form = SiteForm(request.POST or None, initial=stored | {"labels": ", ".join(found.labels)})
    if form.is_valid():
        try:
            sites.change(found, **{name: form.cleaned_data[name] for name in form.changed_data})
        except Failure as failure:
            form.add_error(None, str(failure))
        else:
            messages.success(request, _("Saved."))
            return redirect(found)
    pages = found.pages().exclude(state="arriving").order_by("state", "name")  # failed ones first
    context = {
        "team": access.team(request.user, base.team_id),
        "base": base,
        "site": found,
        "form": form,
        "page": Paginator(pages, PAGES_LISTED).get_page(request.GET.get("page")),
    }
    return render(request, "knowledge/site.html", context)


@require_POST
def read(request: Request, base_id: int, site_id: int) -> HttpResponse:
    base = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    if found := base.sites.filter(pk=site_id).first():
        sites.read_again(found, accepts_losses="accept_losses" in request.POST)
    return redirect(found if found and request.POST.get("back") == "site" else base)


@require_POST
def delete(request: Request, base_id: int, site_id: int) -> HttpResponse:
    base = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    if found := base.sites.filter(pk=site_id).first():
        sites.remove(found)
    return redirect(base)
