import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.journal import packing

TEXTS = st.builds(str.__mul__, st.text(st.sampled_from('aя"\\\0\n\ud83d'), max_size=4), st.sampled_from([1, 90, 3_000]))
KEYS = st.sampled_from([packing.MARK, "a", "b", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: (
        st.dictionaries(KEYS, inner) | st.builds(list.__mul__, st.lists(inner, max_size=3), st.sampled_from([1, 12]))
    ),
    max_leaves=8,
)


def through(*values):
    packed = packing.pack([{"event": "gave", "outputs": value} for value in values])
    stored = {digest: packing.compress(content) for digest, content in packed.values.items()}
    [events] = packing.unpack([packed.events], lambda wanted: {each: stored[each] for each in wanted & stored.keys()})
    return [event["outputs"] for event in events], packed


@given(VALUES)
def test_any_value_comes_back_the_same(value):
    assert json.dumps(through(value, value)[0]) == json.dumps([value, value])


@pytest.mark.parametrize(
    "value",
    [
        {packing.MARK: "x" * packing.DIGEST_CHARS},
        {packing.MARK: ["text", ["a"]]},
        {f"key{number}": number for number in range(500)},
        [0] * 50_000,
        "\n" * 50_000,
        "0123456789" * 150_000,
    ],
    ids=["a digest", "a join", "many keys", "equal items", "equal lines", "no lines"],
)
def test_odd_values_come_back_the_same(value):
    assert json.dumps(through(value)[0]) == json.dumps([value])


def history(first, last):
    return [
        {"role": "user", "content": random.Random(number).randbytes(60 + number % 2 * 400).hex()}
        for number in range(first, last)
    ]


@pytest.mark.parametrize("written", [list, lambda turns: "\n".join(each["content"] for each in turns)])
@pytest.mark.parametrize("dropped", [0, 2])
def test_a_history_with_one_more_turn_adds_little(written, dropped):
    before = packing.pack([{"event": "gave", "outputs": written(history(0, 1_000))}]).values
    after = packing.pack([{"event": "gave", "outputs": written(history(dropped, 1_002))}])
    added = len(after.events) + sum(len(content) for digest, content in after.values.items() if digest not in before)
    assert added < sum(map(len, before.values())) / 15


def test_a_deep_value_comes_back_the_same():
    value = {packing.MARK: "x"}
    for _level in range(500):
        value = [value]
    assert through(value)[0] == [value]
