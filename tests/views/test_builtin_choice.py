"""The administrator chooses the built-in chat model."""

import asyncio
from functools import partial

import pytest
from asgiref.sync import sync_to_async
from django.urls import reverse

from graphs.connections import builtin_choice
from graphs.engine.phrases import Failure
from graphs.infra import jobs
from graphs.models import own_team
from graphs.providers import builtin
from graphs.providers.builtin import supervisor
from graphs.services import TeamServices
from tests.support.sockets import eventually

pytestmark = pytest.mark.django_db(transaction=True)

STARTER, LARGER, LARGEST = builtin.OFFERED


class Administration:
    """The page, and a download that goes on until the test ends it."""

    def __init__(self, client, team):
        self.client, self.team = client, team
        self.downloads = []

    async def download(self, model, progress):
        progress("Downloading", 0.4)
        self.downloads.append(ending := asyncio.get_running_loop().create_future())
        await ending

    async def press(self, **button):
        await sync_to_async(self.client.post)(reverse("builtin_model"), button)

    async def until_it_shows(self, text):
        async with asyncio.timeout(10):
            while text not in (await sync_to_async(self.client.get)(reverse("administration"))).text:
                await asyncio.sleep(0.01)

    async def answering(self):
        return builtin.chat_model((await TeamServices(self.team.pk, None).connection("default")).model)


@pytest.fixture
def administration(signed_in, ada, monkeypatch):
    ada.is_superuser = True
    ada.save()
    made = Administration(signed_in, own_team(ada))
    monkeypatch.setattr(supervisor, "prepare", made.download)
    monkeypatch.setattr(builtin_choice, "PROGRESS_SECONDS", 0.01)
    return made


@pytest.fixture
async def worker(administration):
    yield (started := await jobs.start_worker([builtin_choice.FETCH_MODEL]))
    await started.stop()


async def test_the_old_model_answers_until_the_new_one_is_ready(administration, worker):
    await administration.press(use=LARGER)
    await administration.until_it_shows('value="40"')
    await administration.press(use=LARGER)
    assert await administration.answering() == STARTER
    progress = partial(sync_to_async(administration.client.get), reverse("builtin_model"), {"attempt": 1})
    assert 'value="40"' in (await progress()).text
    administration.downloads[0].set_result(None)
    await eventually(lambda: not worker.tasks)
    assert (await progress()).headers["HX-Refresh"]
    assert (await administration.answering(), len(administration.downloads)) == (LARGER, 1)


async def test_a_failure_is_shown_and_changes_nothing(administration, worker):
    await administration.press(use=LARGER)
    await eventually(lambda: administration.downloads)
    administration.downloads[0].set_exception(Failure("The disk is full."))
    await administration.until_it_shows("The disk is full.")
    assert await administration.answering() == STARTER


async def test_a_later_choice_ends_the_download_and_an_older_page_cannot_cancel_it(administration, worker):
    await administration.press(use=LARGER)
    await eventually(lambda: administration.downloads)
    await administration.press(use=LARGEST)
    await administration.press(cancel=LARGER)
    await eventually(lambda: len(administration.downloads) == 2)
    await administration.until_it_shows(f'name="cancel" value="{LARGEST}"')
    await administration.press(cancel=LARGEST)
    await eventually(lambda: not worker.tasks)
    assert ([each.cancelled() for each in administration.downloads], await administration.answering()) == (
        [True, True],
        STARTER,
    )


async def test_a_download_goes_on_after_a_restart(administration):
    await administration.press(use=LARGER)
    worker = await jobs.start_worker([builtin_choice.FETCH_MODEL])
    await eventually(lambda: administration.downloads)
    await worker.stop()


def test_only_an_offered_model_can_be_chosen_and_not_against_the_environment(administration, monkeypatch):
    administration.client.post(reverse("builtin_model"), {"use": "/etc/passwd"})
    monkeypatch.setenv("PROVOD_LOCAL_MODEL", "mine.gguf")
    page = administration.client.post(reverse("builtin_model"), {"use": LARGER}, follow=True).text
    assert (builtin_choice.current().wanted, "It is mine.gguf" in page) == ("", True)
