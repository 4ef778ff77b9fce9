import pytest

from graphs.documents.scans import allowance, language_data
from tests.support.server import unavailable


@pytest.fixture
def installed():
    """The folder with the data. Each test is a reader's process anew."""
    folder, languages = language_data.best_folder()
    if languages != language_data.languages():
        unavailable(f"Text recognition has no data: {language_data.install_command()}")
    allowance.begin(allowance.PAGES_WHILE_WAITING, str)
    allowance.recogniser.cache_clear()
    yield folder
    allowance.begin(allowance.PAGES_WHILE_WAITING, str)
    allowance.recogniser.cache_clear()
