from hypothesis import given, settings
from hypothesis import strategies as st

from graphs.documents.layout.geometry import Box, Text
from graphs.documents.layout.markdown import as_markdown
from graphs.documents.layout.page import arranged

WORDS = ["Rent{}", "of{}", "Total{}:", "2026-{}", "1,{}.50", "{}", "(date{})"]


@settings(max_examples=300)
@given(st.randoms(use_true_random=True), st.booleans())
def test_no_word_is_lost_wherever_the_words_and_lines_of_a_page_stand(random, has_order):
    places = random.sample([(50 + 70 * x, 100 + 6 * y) for x in range(5) for y in range(14)], random.randint(1, 40))
    words = []
    for order, (left, top) in enumerate(places if random.random() < 0.5 else sorted(places, key=lambda at: at[::-1])):
        text, size = random.choice(WORDS).format(100 + order), random.choice([7, 10, 10, 10, 14])
        right = left + random.choice([12, 30, 60, 68])
        words.append(Text(left, top, right, top + size, text, size, order=order if has_order else None))
    rules = [Box(x, y, x + random.choice([60, 340]), y) for x, y in random.sample(places, len(places) // 6)]
    rules += [Box(x - 1, 95, x - 1, 200) for x in (50, 120, 260, 400) if random.random() < 0.3]

    [text] = as_markdown([arranged(words, rules)])

    assert [order for order in range(len(places)) if str(100 + order) not in text] == []
