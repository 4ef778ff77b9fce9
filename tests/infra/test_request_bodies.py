import errno
import io

from provod.request_bodies import with_spooled_bodies


async def test_a_body_that_the_disk_has_no_room_for_gets_a_sentence():
    async def application(scope, receive, send):
        raise OSError(errno.ENOSPC, "No space left on device")

    async def send(message):
        sent.append(message)

    sent = []
    await with_spooled_bodies(application)({"spooled": io.BytesIO(b"large")}, None, send)
    assert (sent[0]["status"], b"disk is full" in sent[1]["body"]) == (503, True)
