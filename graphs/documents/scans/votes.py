"""Reads one piece of a scan in several ways, and takes what most of them agree on."""

import statistics

from graphs.documents.layout.geometry import Box
from graphs.documents.scans import lookalikes, scripts
from graphs.documents.scans.page_numbers import page_number_in
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.points import check_points
from graphs.documents.scans.tesseract import CERTAIN, NOISE, SURE, Reading, Tesseract, confidence_of, digits_in

SCALES = (0.7, 1.0, 1.5)
DECIDING_SCALES = (0.85, 1.2)  # where the others disagree on a number


def best_reading(tesseract: Tesseract, sheet: Sheet, piece: Box, languages: list[str]) -> Reading:
    """`languages` begin with that of the page."""
    trials = _trials(tesseract, sheet, piece, languages)
    readings = list(trials.values())
    # In one size, all languages see the same digits, so each size has one vote.
    votes = list({scale: digits_in(reading) for (_language, scale), reading in trials.items()}.values())
    is_low = piece.height < sheet.letter * 0.85
    best = max(readings, key=lambda reading: _merit(reading, readings, votes, is_low))
    has_stroke = "/" in "".join(word.text for word in best)
    if not has_stroke and (number := page_number_in(tesseract, sheet, piece)):
        return number
    for word in best:
        if (digits := digits_in([word])) and sum(digits in vote for vote in votes) * 2 <= len(votes):
            word.doubt()
        rivals = [rival for other in readings for rival in other if word.box.holds(rival.box)]
        if (
            word.confidence < SURE
            and scripts.is_latin_code(word)
            and len({rival.text for rival in rivals if scripts.is_latin(rival)}) > 1
        ):
            word.doubt()
        lookalikes.choose(word, rivals, any(map(scripts.is_latin, best)))
    return best


def _trials(tesseract: Tesseract, sheet: Sheet, piece: Box, languages: list[str]) -> dict[tuple[str, float], Reading]:
    """What is not certain in the first language is read again, in all and in other sizes. So is every number."""
    trials: dict[tuple[str, float], Reading] = {}
    others = [("+".join(languages), scale) for scale in SCALES + DECIDING_SCALES]
    do_agree = True
    for tried, scale in dict.fromkeys([(languages[0], 1.0), *others]):
        if do_agree and scale in DECIDING_SCALES:
            break
        trials[tried, scale] = reading = tesseract.read(sheet, piece, tried, scale)
        for word in reading:
            check_points(tesseract, sheet, piece, word, is_alone=len(reading) == 1)
        do_agree = len(set(map(digits_in, trials.values()))) == 1
        is_confirmed = not digits_in(reading) or (len(trials) > 1 and do_agree)
        if reading and is_confirmed and min(word.confidence for word in reading) >= CERTAIN:
            break
    return trials


def _merit(reading: Reading, readings: list[Reading], votes: list[str], is_low: bool) -> float:
    """A lone word is likeliest to be in the page's language. If it `is_low` it has no capitals: «шт» is no "LUT"."""
    has_digits = any(map(digits_in, readings))
    is_lone_word = len(reading) == 1 and not has_digits
    is_unsure = is_lone_word and (reading[0].confidence < CERTAIN or (is_low and reading[0].text.isupper()))
    may_be_russian = any(scripts.seems_russian(each) and each.confidence > NOISE for each in readings[0])
    is_foreign = is_unsure and scripts.is_latin(reading[0]) and may_be_russian
    is_native = is_lone_word and all(
        scripts.seems_russian(each) == scripts.seems_russian(reading[0]) for each in readings[0]
    )
    bonus = 2 * (reading is readings[0]) + 8 * is_native - 30 * is_foreign
    # One that leaves out a hard word is the surer for it.
    missing = max(statistics.median_high(map(_length_of, readings)) - _length_of(reading), 0)
    return confidence_of(reading) + bonus - 2 * missing + 5 * has_digits * votes.count(digits_in(reading))


def _length_of(reading: Reading) -> int:
    return sum(len(word.text) for word in reading)
