"""Sheets and archives for tests, and short ways to put them through a graph."""

import io
import random
import zipfile
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import xlsxwriter

from graphs.inputs.attaching import attach
from tests.support.graphs import node
from tests.support.running import Talk

THROUGH = "start.output>it.input it.output>out.input"
BY_MONTH = "select strftime(date, '%Y-%m') as month, sum(amount) as total from sales group by 1 order by 1"


def workbook(rows=None, then=lambda page: None, **sheets):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"default_date_format": "dd.mm.yyyy"}) as book:
        for name, its_rows in (sheets or {"Sheet1": rows}).items():
            page = book.add_worksheet(name)
            for number, row in enumerate(its_rows):
                page.write_row(number, 0, row)
            then(page)
    return content.getvalue()


def sales(count):
    chance = random.Random(1)
    rows = [
        [
            date(2026, 1, 1) + timedelta(chance.randrange(365)),
            chance.choice(["Oslo", "Riga", "Москва"]),
            f"{chance.randrange(999):05}",
            chance.randrange(1, 50),
            chance.randrange(100_000) / 100,
        ]
        for _row in range(count)
    ]
    return [["Date", "Town", "Code", "Quantity", "Amount"], *rows]


def totals_by_month(rows):
    totals = Counter()
    for day, *_others, amount in rows[1:]:
        totals[f"{day:%Y-%m}"] += Decimal(str(amount))
    return [{"month": month, "total": float(total)} for month, total in sorted(totals.items())]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


async def send(talk, files, message="hi"):
    return await talk.say(message, files=[await attach(talk.world.files, *each) for each in files.items()])


async def query(text, files, **settings):
    return await send(Talk(THROUGH, it=node("sql", query=text, **settings)), files)


def remarks_of(turn):
    return list(turn.run.replay.remarks.causes)


def offered_by(turn):
    return turn.run.replay.offered.files


async def content_of(turn, file=None):
    assert turn.status == "ok", turn.error
    return await turn.run.services.files.content(file or offered_by(turn)[0])
