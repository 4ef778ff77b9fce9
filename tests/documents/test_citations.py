import pytest

from graphs.documents.citations import used_by

PASSAGES = [
    "The office opens at nine. It does not open on public holidays.",
    "The name of the office cat is Biscuit. He was born in Oslo.",
    "| Part | Price |\n| --- | --- |\n| PN-4231 | 7146 |\n| PN-4232 | 80 |",
    "Счета оплачиваются ежемесячно, до пятого числа.",
    "公司的总部位于杭州。",
]


@pytest.mark.parametrize(
    ("question", "answer", "used"),
    [
        ("What is the name of the office cat?", "According to the text, the office cat is named Biscuit.", {1}),
        ("When does the office open?", "At nine.", {0}),
        ("The price of PN-4231?", "7146", {2}),
        ("Does the office open on public holidays?", "No, it does not open on public holidays.", {0}),
        ("Tell me all.", "1. The office opens at nine.\n2. PN-4232 costs 80.", {0, 2}),
        ("Tell me all.", "The office opens at nine and PN-4232 costs 80.", {0, 2}),
        ("Когда платить по счетам?", "Счёт оплачивают ежемесячно.", {3}),
        ("Как зовут кота?", "Кота зовут Biscuit.", {1}),
        ("Когда открыт офис?", "С девяти утра: «The office opens at nine».", {0}),
        ("总部在哪里？", "总部在杭州。", {4}),
        ("Who runs the office?", "The given text does not say who runs the office.", set()),
        ("What does the office cat eat?", "I could not find what the office cat eats.", set()),
        ("Кто оплачивает счета?", "В тексте не сказано, кто оплачивает счета.", set()),
        ("谁是公司的老板？", "文中没有提到公司的老板。", set()),
        ("Hello", "Hello! How can I help you today?", set()),
        ("Anything?", "", set()),
    ],
)
def test_an_answer_cites_only_what_it_drew_on(question, answer, used):
    assert used_by(answer, question, PASSAGES) == used


def test_of_passages_that_say_the_same_the_first_is_cited():
    assert used_by("Biscuit.", "The cat?", [PASSAGES[1]] * 2) == {0}
