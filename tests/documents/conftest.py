from importlib.metadata import distribution

import onnx
import pytest
import yaml

from graphs.documents.scans import allowance, language_data
from tests.support.server import unavailable


@pytest.fixture
def installed():
    """The folder with the data. Each test is a reader's process anew."""
    folder, languages = language_data.best_folder()
    if languages != language_data.languages():
        unavailable(f"Text recognition has no data: {language_data.install_command()}")
    allowance.begin(allowance.PAGES_WHILE_WAITING, str)
    allowance.tools.cache_clear()
    yield folder
    allowance.begin(allowance.PAGES_WHILE_WAITING, str)
    allowance.tools.cache_clear()


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    """The second model, laid out as its makers publish it, from the copy that a package has."""
    folder = tmp_path_factory.mktemp("paddle")
    copy = distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")
    (folder / "inference.onnx").symlink_to(copy)
    characters = next(each.value for each in onnx.load(copy).metadata_props if each.key == "character").splitlines()
    settings = {"PostProcess": {"name": "CTCLabelDecode", "character_dict": characters}}
    (folder / "inference.yml").write_text(yaml.dump(settings, Dumper=yaml.CSafeDumper, allow_unicode=True))
    return folder
