"""The real multilingual model, in this process."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from graphs.providers.builtin import MULTILINGUAL_MODEL
from graphs.providers.builtin.downloads import Downloader, ModelFault
from graphs.providers.builtin.encoder import Encoder
from graphs.providers.builtin.encoder_server import EXACT_TOKENS, MAX_TOKENS
from tests.support.server import unavailable

STORED = json.loads((Path(__file__).parent / "stored_vectors.json").read_bytes())  # as 0.2.0 embedded them


@pytest.mark.slow
def test_embeddings_stay_close_to_stored_ones_and_the_runtime_reports_to_nobody():
    downloader = Downloader(lambda state, **fields: None)
    try:
        encoder = Encoder(MULTILINGUAL_MODEL, downloader, MAX_TOKENS["embedding"], EXACT_TOKENS[MULTILINGUAL_MODEL])
    except ModelFault as fault:
        unavailable(f"The model could not be downloaded: {fault.detail}")
    together = encoder.embed(list(STORED))
    assert (np.array(together) * np.array(list(STORED.values()))).sum(axis=1).min() > 0.999
    assert together == [encoder.embed([text])[0] for text in STORED]
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
