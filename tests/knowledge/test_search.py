import numpy as np
import pytest

from graphs.engine.phrases import Failure
from graphs.knowledge import index
from graphs.knowledge.search import best_of, files_of, unit_vectors
from graphs.knowledge.words import words_of
from graphs.models import Document, Passage, own_team
from graphs.retrieval.labels import label_filter

VECTORS = unit_vectors(np.random.default_rng(1).normal(size=(300, 16)))


def fill(base, numbers, state=Document.State.READY, **fields):
    document = base.documents.create(name="file.txt", state=state, **fields)
    Passage.objects.bulk_create(Passage(document=document, text=n, vector=VECTORS[n].tobytes()) for n in numbers)
    return document


def nearest(base, vector, count, query="", labels=None):
    return best_of(base, files_of(base), {(base.connection, base.model): vector}, query, count, labels)


def found(base, vector, count, labels=None):
    return [int(passage["text"]) for passage in nearest(base, vector, count, labels=labels)]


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


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("сколько стоят насосы", "Цена садового насоса"),
        ("ЕЛКИ", "Ёлка в углу"),
        ("refunding", "Refunds are paid"),
        ("东京的人口", "东京是日本的首都"),
        ("what is pn4079?", "| PN-4079 | 7 |"),
        ("PN-4078", "| PN-4078 | 4079 |"),
    ],
)
def test_words_find_what_meaning_does_not(base, query, wanted):
    texts = ["Цена садового насоса", "Ёлка в углу", "Refunds are paid", "东京是日本的首都", "北京很大"]
    for text in (*texts, "| PN-4078 | 4079 |", "| PN-4079 | 7 |"):
        document = base.documents.create(name="file.txt", state=Document.State.READY)
        document.passages.create(text=text, vector=VECTORS[0].tobytes(), words=words_of(text).tobytes())
    first, second = nearest(base, VECTORS[1], 2, query)
    assert (first["text"], first["score"] > second["score"]) == (wanted, True)


def test_words_that_match_nothing_leave_the_cosine(base):
    fill(base, range(20))
    assert nearest(base, VECTORS[3], 5, "совсем другое") == nearest(base, VECTORS[3], 5)


def test_adding_a_file_reads_no_other_again(base, django_assert_num_queries):
    for number in range(10):
        fill(base, [number])
    found(base, VECTORS[0], 1)
    fill(base, [10])
    with django_assert_num_queries(3):
        assert found(base, VECTORS[10], 1) == [10]


def test_search_stays_exact_as_files_come_and_go_and_segments_are_joined(base, monkeypatch):
    monkeypatch.setattr(index, "SEGMENT_PASSAGES", 20)
    monkeypatch.setattr(index, "SMALL_SEGMENTS", 3)
    files = {}
    for start in range(0, 200, 5):
        files[start] = fill(base, range(start, start + 5))
        if start % 15 == 10:
            files.pop(min(files)).delete()
        kept = [number for first in files for number in range(first, first + 5)]
        assert found(base, VECTORS[0], 999) == sorted(kept, key=lambda number: -VECTORS[number] @ VECTORS[0])
    assert len(index.segments_of(base.pk, files_of(base))) < len(files) / 2


@pytest.mark.parametrize(
    ("labels", "match", "wanted"),
    [
        ("acme", "any", {1, 2}),
        (42, "any", {3}),
        (["acme", "public"], "any", {1, 2, 3}),
        (["public", None, ""], "any", {2, 3}),
        (["acme", "public"], "all", {2}),
        ("ACME", "any", set()),
        ("acme, public", "any", set()),
        ("['acme']", "any", set()),
    ],
)
def test_a_search_is_held_to_the_files_with_its_labels(base, labels, match, wanted):
    for number, carried in enumerate([[], ["acme"], ["acme", "public"], ["public", "42"]]):
        fill(base, [number], labels=carried)
    assert set(found(base, VECTORS[0], 9, label_filter(labels, match))) == wanted


def test_labels_apply_before_the_best_are_chosen_and_other_files_change_no_score(base):
    fill(base, [200, 201], labels=["acme"])
    alone = nearest(base, VECTORS[0], 2, "200 7")
    fill(base, [*range(100), 200], labels=["globex"])
    assert nearest(base, VECTORS[0], 2, "200 7", label_filter("acme")) == alone
    assert [passage["labels"] for passage in alone] == [["acme"], ["acme"]]


@pytest.mark.parametrize(
    ("labels", "match"),
    [*((each, "any") for each in (None, "", [], [None], False, {}, [["a"]])), (["acme", None], "all"), ([], "all")],
)
def test_labels_that_come_to_nothing_are_refused(labels, match):
    with pytest.raises(Failure):
        label_filter(labels, match)
