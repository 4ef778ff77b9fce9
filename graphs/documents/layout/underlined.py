"""Marks what is underlined, on a form that asks for its answers to be."""

from graphs.documents import marks
from graphs.documents.layout.geometry import Box, Text, bounds_of


def mark_underlined(words: list[Text], rules: list[Box]) -> None:
    if not (rules and marks.ASKS_TO_UNDERLINE.search(" ".join(word.text for word in words))):
        return
    for rule in (each for each in rules if each.width > each.height):
        above = [word for word in words if rule.left < word.x < rule.right and 0 < rule.y - word.y < word.size * 0.75]
        if above and abs(Box(*bounds_of(above)).width - rule.width) < above[0].size:
            for word in (each for each in above if not each.text.startswith("~~")):
                word.text = marks.underlined(word.text)
