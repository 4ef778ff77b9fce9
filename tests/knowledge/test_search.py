import numpy as np
import pytest

from graphs.engine.phrases import Failure
from graphs.knowledge.search import nearest, unit_vectors
from graphs.models import Document, Passage, own_team

VECTORS = unit_vectors(np.random.default_rng(1).normal(size=(300, 16)))


def fill(base, numbers, state=Document.State.READY):
    document = base.documents.create(name="file.txt", state=state)
    Passage.objects.bulk_create(Passage(document=document, text=n, vector=VECTORS[n].tobytes()) for n in numbers)
    return document


def found(base, vector, count):
    return [int(passage["text"]) for passage in nearest(base, vector, count)]


@pytest.fixture
def base(ada):
    return own_team(ada).knowledge_bases.create(name="Documents")


@pytest.mark.parametrize("count", [1, 7, 1000])
def test_search_is_exact_across_files(base, count):
    for start in (0, 100, 200):
        fill(base, range(start, start + 100))
    assert found(base, VECTORS[150], count) == np.argsort(-(VECTORS @ VECTORS[150]))[:count].tolist()


def test_only_the_ready_files_of_this_base_are_searched(base):
    fill(base, [0])
    fill(base, [1], Document.State.READING)
    fill(base.team.knowledge_bases.create(name="Other"), [2])
    deleted = fill(base, [3])
    assert found(base, VECTORS[3], 9) == [3, 0]
    deleted.delete()
    assert found(base, VECTORS[3], 9) == [0]


def test_a_warm_search_reads_no_vectors(base, django_assert_num_queries):
    for number in range(10):
        fill(base, [number])
    found(base, VECTORS[0], 1)
    with django_assert_num_queries(2):
        assert found(base, VECTORS[4], 1) == [4]


def test_another_models_vector_is_refused(base):
    fill(base, [0])
    with pytest.raises(Failure, match="no longer the one"):
        nearest(base, np.ones(3, np.float32), 1)
