import functools
import http.server
import threading

import pypdfium2
import pytest
from asgiref.sync import async_to_sync

from graphs.documents import formats, reading
from graphs.documents.layout.geometry import Box
from graphs.documents.scans import fetching, model_files, second_opinion
from graphs.documents.scans.paddle import Character
from graphs.documents.scans.tesseract import DOUBTFUL, Word
from tests.documents.pages import saved
from tests.knowledge.files import passages, pdf

pytestmark = pytest.mark.usefixtures("installed")

LINES = ["Advice D004518 for ISO15435", "York YO5 4SY, Ilford IG10 2SL", "Allow 2½ days and ±5 mm", "Calder Bank plc"]


def scan():
    page = pypdfium2.PdfDocument(pdf("\n".join(LINES)))[0]
    return saved(page.render(250 / 72, crop=(0, 650, 0, 0), grayscale=True).to_pil(), "PNG")


def words_in(found):
    return " ".join(text for _page, text in found).split()


def test_it_mends_codes_and_signs_that_tesseract_misreads_within_the_limits(model_folder, monkeypatch, tmp_path):
    async def read_in_a_process(file):
        async with reading.read_passages(".png", file, 1_000) as read:
            return list(read.each)

    assert words_in(passages(".png", scan())) != " ".join(LINES).split()
    monkeypatch.setenv("PROVOD_OCR_MODEL", str(model_folder))
    (tmp_path / "scan.png").write_bytes(scan())
    with (tmp_path / "scan.png").open("rb") as file:
        assert words_in(async_to_sync(read_in_a_process)(file)) == " ".join(LINES).split()


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Serves a folder as the model's source, and gives the paths that were asked for."""
    asked = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_arguments):
            asked.append(self.path)

    monkeypatch.setattr(model_files, "user_cache_path", lambda name: tmp_path / name)
    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("PROVOD_OCR_MODEL", f"http://127.0.0.1:{server.server_port}/model")
        yield asked
        server.shutdown()


def test_it_is_fetched_once(hub, model_folder, tmp_path):
    (tmp_path / "model").symlink_to(model_folder)
    assert model_files.second_model() and model_files.second_model()
    assert hub == ["/model/inference.onnx", "/model/inference.yml"]


def test_a_proxys_page_is_not_kept_and_is_asked_for_again_only_later(hub, monkeypatch, tmp_path):
    (tmp_path / "model").mkdir()
    for name in model_files.FILES:
        (tmp_path / "model" / name).write_text("<html>Sign in</html>")
    assert (model_files.second_model(), model_files.second_model(), len(hub)) == (None, None, 2)
    assert not list(tmp_path.glob("provod/paddle/*/inference.*"))
    monkeypatch.setattr(model_files, "RETRY_SECONDS", -1)
    assert (model_files.second_model(), len(hub)) == (None, 4)


@pytest.mark.parametrize("is_wanted", [True, False])
def test_scans_are_read_without_it_and_a_remark_says_so_unless_it_is_turned_off(monkeypatch, tmp_path, is_wanted):
    monkeypatch.setenv("PROVOD_OCR_MODEL", str(tmp_path) * is_wanted)
    read = formats.read(".png", scan())
    assert "Calder" in words_in(read.pages)
    assert any("PROVOD_OCR_MODEL" in str(remark) for remark in read.remarks) == is_wanted


def test_a_damaged_copy_is_fetched_again(hub, model_folder, monkeypatch, tmp_path):
    (tmp_path / "model").symlink_to(model_folder)
    assert model_files.second_model()
    next(tmp_path.glob("provod/paddle/*/inference.onnx")).write_text("cut")
    monkeypatch.setattr(model_files, "RETRY_SECONDS", -1)
    assert model_files.second_model()


def test_a_fetch_that_takes_too_long_is_given_up(hub, model_folder, monkeypatch, tmp_path):
    (tmp_path / "model").symlink_to(model_folder)
    monkeypatch.setattr(fetching, "MOST_SECONDS", -1)
    assert (model_files.second_model(), hub) == (None, ["/model/inference.onnx"])


@pytest.mark.parametrize(
    ("own", "other", "likelihood", "read", "is_in_doubt"),
    [
        ("45.00", "5.00", 1, "45.00", False),
        ("45.00", "46.00", 0.9, "45.00", True),
        ("45.00", "46.00", 0.99, "46.00", False),
        ("LARO14", "LAR014", 0.7, "LAR014", False),
        ("EI", "El", 0.7, "EI", False),
        ("N/A", "NIA", 0.8, "N/A", False),
        ("NIA", "N/A", 0.8, "N/A", False),
    ],
)
def test_it_takes_tesseracts_place_only_where_it_is_likelier(own, other, likelihood, read, is_in_doubt):
    word = Word(own, 93, Box(0, 0, 60, 30))
    second_opinion.check_word(word, [Character(each, 0, likelihood) for each in other], is_russian=False)
    assert (word.text, word.confidence < DOUBTFUL) == (read, is_in_doubt)
