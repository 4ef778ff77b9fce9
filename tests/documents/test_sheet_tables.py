"""Where a sheet's tables and their headers are. A slash parts the rows of each sheet here."""

import pytest

from graphs.documents.grids import Span, grid_as_markdown
from graphs.documents.sheets.delimited import sheet_in
from graphs.documents.sheets.tables import tables_on

# A sheet, and for each of its tables the header and the number of rows
SHEETS = {
    "a date line": ("Prices/Date:,01.12.2026//Part,Town,Price/Bolt,Riga,2", [("Part,Town,Price", 1)]),
    "a date line as wide as the table": ("Date:,01.12.2026/Part,Price/Bolt,2/Nut,3", [("Part,Price", 2)]),
    "the same with no colon": ("As of,01.12.2026//Part,Price/Bolt,2/Nut,3", [("Part,Price", 2)]),
    "a title and a date in one row": ("Prices,,01.12.2026/Part,Town,Price/Bolt,Riga,2", [("Part,Town,Price", 1)]),
    "particulars": (
        "Holder,Ann/Account,00123/Opened,2026-03-01//Day,Debit,Credit/2026-03-02,,75",
        [("Day,Debit,Credit", 1)],
    ),
    "a line above texts": ("By,HR/Name,Unit,Town,Mail/Ann,IT,Oslo,a@x.no", [("Name,Unit,Town,Mail", 1)]),
    "two rows": (
        "Town,2025,,2026,/,Plan,Fact,Plan,Fact/Riga,1,5,3,4",
        [("Town,2025 Plan,2025 Fact,2026 Plan,2026 Fact", 1)],
    ),
    "days under a month": ("Name,March,,,Sum/,1,2,3,/Ann,8,8,7,23", [("Name,March 1,March 2,March 3,Sum", 1)]),
    "years": (",2025,2026/Tea,10,12/Milk,1990,7", [(",2025,2026", 2)]),
    "dates": ("Name,2026-03-01,2026-03-08/Ann,8,7", [("Name,2026-03-01,2026-03-08", 1)]),
    "sizes": ("Model,36,38,40/Boot,5,0,2", [("Model,36,38,40", 1)]),
    "an empty corner above texts": (",Mon,Tue/Ann,early,late/Bob,late,early", [(",Mon,Tue", 2)]),
    "an unnamed column": ("Name,Town/Ann,Oslo,new/Bob,Riga,old", [("Name,Town,", 2)]),
    "no header": ("Bolt,2,2026-03-01/Nut,3,2026-03-02", [(",,", 2)]),
    "no header above years": ("Ann,1990/Bob,1985", [(",", 2)]),
    "a form": ("Request//Name:,Ann/Unit:,Sales/Days:,5", [(",", 3)]),
    "an empty row": ("Name,Town/Ann,Oslo//Bob,Riga/Cy,Rome", [("Name,Town", 3)]),
    "words for a price": ("Part,Price/Bolt,2//Pump,on request/Nut,3", [("Part,Price", 3)]),
    "words for a price in a wide table": (
        "Part,Town,Price,Left/Bolt,Riga,2,5//Pump,Oslo,Ask,/Nut,Rome,3,1",
        [("Part,Town,Price,Left", 3)],
    ),
    "sections and a total": (
        ",2025,2026/Income/Sales,9,7//Costs/Wages,2000,1950/Rent,3,4//Total,1,2",
        [(",2025,2026", 6)],
    ),
    "a section that begins with no price": ("Code,Price/A-1,2//Pumps/B-1,Ask us/B-2,3", [("Code,Price", 4)]),
    "a price that is open": ("Товар,Цена/Болт,2//Насосы/Малыш,Договорная/Ручеёк,3", [("Товар,Цена", 4)]),
    "a note below": ("Part,Town,Price/Bolt,Riga,2/Nut,Oslo,3//With VAT", [("Part,Town,Price", 2)]),
    "two tables": ("Part,Price/Bolt,2/Nut,3//Town,People/Riga,600", [("Part,Price", 2), ("Town,People", 1)]),
    "a table for each month": (
        "May/Part,Sold/Bolt,2/Nut,3//June/Part,Sold/Bolt,4",
        [("Part,Sold", 2), ("Part,Sold", 1)],
    ),
    "a wider table below": (
        "Tax,Rate/A,1/B,2/C,4//Part,Town,Price/Bolt,Riga,2",
        [("Tax,Rate", 3), ("Part,Town,Price", 1)],
    ),
    "side by side": ("In,Sum,,Out,Cost/Pay,9,,Rent,5/,,,Bus,1", [("In,Sum", 1), ("Out,Cost", 2)]),
    "side by side, with short rows": (
        "In,Sum,,Out,Cost,Note/Pay,9,,Rent,5,late/,,,Bus,1",
        [("In,Sum", 1), ("Out,Cost,Note", 2)],
    ),
    "a column for spacing": ("Part,Left,,Maker,Price/Bolt,9,,Acme,5/Nut,2,,Apex,1", [("Part,Left,Maker,Price", 2)]),
    "amounts that look like years": (",Plan,Actual/Rent,2000,2000/Food,400,380/Car,150,170", [(",Plan,Actual", 3)]),
    "the same under years": (",Note,2026,2025/Assets/Cash,4,2010,1980/Stock,5,340,300", [(",Note,2026,2025", 3)]),
    "one word for several figures": ("Name,May,June/Ann,9,8/Bo,7,6//Cy,Away,Away/Di,8,5", [("Name,May,June", 4)]),
    "amounts with falling prices": ("Print,100,500,1000/Cards,5,3.5,2/Flyers,12,8,6", [("Print,100,500,1000", 2)]),
    "amounts that are named so": ("Тираж,100,500,1000/Визитки,500,1500,2400", [("Тираж,100,500,1000", 1)]),
    "amounts beside an empty corner": (",60,90,150/A,21,27,33/B,25,32,39", [(",60,90,150", 2)]),
    "no header above rising amounts": ("Sales,100,200,300/Costs,50,80,120/Tax,5,8,12", [(",,,", 3)]),
    "no header above rows that count up": ("A,1,2,3/B,4,5,6", [(",,,", 2)]),
    "no header above rows of dates": (
        "A,2026-03-01,2026-03-02,2026-03-05/B,2026-04-01,2026-04-02,2026-04-05",
        [(",,,", 2)],
    ),
    "ranges": ("Part,1-9,10-49,50+/Bolt,5,4,3", [("Part,1-9,10-49,50+", 1)]),
    "times": ("Room,9:00,10:00,11:00/A,Art,Maths,Latin", [("Room,9:00,10:00,11:00", 1)]),
    "no header above times": ("Ann,9:00,13:00,17:00/Bo,8:00,12:00,16:00", [(",,,", 2)]),
    "one named column": ("Profit//,Total/Income,/Sales,12/Rent,3", [(",Total", 3)]),
    "units": ("Sample,Mass,Volume/,g,ml/A,1.2,3/B,2.2,4", [("Sample,Mass g,Volume ml", 2)]),
    "units under each name": ("Time,Heat/s,°C/0,20.1/5,22.4", [("Time s,Heat °C", 2)]),
    "dates under days": (",Mon,Tue/,02.03.2026,03.03.2026/Ann,early,late", [(",Mon 02.03.2026,Tue 03.03.2026", 1)]),
    "a first row with no name": ("Part,Town,Price/,Riga,Ask/Nut,Oslo,3/Bolt,Rome,4", [("Part,Town,Price", 3)]),
    "words for figures in a first row with no code": (
        "Code,Name,Price,Stock/,Delivery,Free,Unlimited/A1,Bolt,4,50/A2,Nut,3,80",
        [("Code,Name,Price,Stock", 3)],
    ),
    "short words for figures": ("Day,In,Out/,nil,nil/2026-01-02,500,0/2026-01-03,0,800", [("Day,In,Out", 3)]),
    "the same in each column": ("No,Paid/new,none/1,5/2,8", [("No,Paid", 3)]),
    "words beside a corner of two rows": (",Plan,Fact/,Sales,Costs/Tea,1,2", [(",Plan Sales,Fact Costs", 1)]),
    "units of several words": ("Цех,План,Вес/,тыс. руб.,кг/А,1,2", [("Цех,План тыс. руб.,Вес кг", 1)]),
    "months under names": ("Town,Plan,Fact/,May,June/Riga,1,2", [("Town,Plan May,Fact June", 1)]),
    "no header above measures": ("Weight,10,20,50/Height,14,17,19/Depth,3,8,9", [(",,,", 3)]),
    "no header above amounts that follow no scale": ("Weight,10,20,50/Boxes,14,7,9", [(",,,", 2)]),
    "no header above a range among numbers": ("Bolt,10-12,A/Nut,14,B/Screw,3,C", [(",,", 3)]),
    "a last row with no price after one with no code": (
        "Code,Item,Price,Note/A,Bolt,4,x/B,Nut,3,y/,Washer,2,z/D,Screw,,ask",
        [("Code,Item,Price,Note", 4)],
    ),
    "a numbered row after a total": (
        "No,Item,Price,Note/1,Bolt,4,x/2,Nut,3,y/,Total,7,/3,Screw,,ask",
        [("No,Item,Price,Note", 4)],
    ),
    "an opening balance": ("Day,Text,Sum/,Opening,100/2026-03-02,Tea,5", [("Day,Text,Sum", 2)]),
    "a section in the middle": ("Part,Price,Left/,Fruit,/Fig,1,2", [("Part,Price,Left", 2)]),
    "remarks beyond the header": ("Task,Who/Paint,Ann/Fix,Bo,Soon,Call/Mow,Cy,Later,Ask/Dig,Di", [("Task,Who,,", 4)]),
    "the same in every row": ("Task,Who/Fix,Bo,soon,call/Mow,Cy,later,ask", [("Task,Who,,", 2)]),
    "a bill's closing lines": (
        "No,Part,Count,Sum/1,Tea,2,6/2,Milk,1,4//,,Total:,10//Ten euros//Director,Ann,Clerk",
        [("No,Part,Count,Sum", 3)],
    ),
    "a claim's signature": ("Item,Sum,Tax/Bus,4,1/Tea,2,1//Signed:,Bo,2026-03-09", [("Item,Sum,Tax", 2)]),
    "rows with no price after a total": ("Part,Price/Bolt,2/Nut,3/Total,5//Pump,on request", [("Part,Price", 4)]),
    "rows with only notes after a total": (
        "Part,Sum,Tax,Note/Tea,1,2,a/Milk,2,3,b/Total,3,5//Jam,,,soon/Fig,,,late/Nut,,,now",
        [("Part,Sum,Tax,Note", 6)],
    ),
    "a first row of words above figures": ("Code,Score/Guest,Absent/13,4/14,5", [("Code,Score", 3)]),
    "a name in lower case": ("By,HR/Name,Unit,Town,e-mail/Ann,IT,Oslo,a@x.no", [("Name,Unit,Town,e-mail", 1)]),
    "only notes": ("Fill in the yellow cells./Send it by Friday.", [("", 0)]),
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_header_is_the_row_that_names_the_columns(name):
    text, expected = SHEETS[name]
    tables = tables_on(sheet_in(text.replace("/", "\n")))
    assert [(",".join(table.columns), len(table.rows)) for table in tables] == expected


def test_figures_beside_a_tall_name_are_part_of_the_header():
    sheet = sheet_in("Zone,Kg,,\n,0.5,1,5\nHome,4.9,6,9\nWorld,19,25,49")
    sheet.spans = [Span(0, 0, rows=2), Span(0, 1, columns=3)]
    assert [table.columns for table in tables_on(sheet)] == [["Zone", "Kg 0.5", "Kg 1", "Kg 5"]]


def test_a_title_is_said_once_a_header_is_one_row_and_a_merged_value_is_in_each_row():
    rows = [["Budget"], ["Region", "2026", ""], ["", "Plan", "Actual"], ["North", "1", "2"], ["", "3", ""], ["None"]]
    spans = [Span(0, 0, 1, 3), Span(1, 0, 2), Span(1, 1, 1, 2), Span(3, 0, 2), Span(4, 1, 1, 2), Span(5, 0, 1, 3)]
    assert grid_as_markdown(rows, spans).splitlines() == [
        "Budget",
        "",
        "| Region | 2026 Plan | 2026 Actual |",
        "| --- | --- | --- |",
        "| North | 1 | 2 |",
        "| North | 3 | 3 |",
        "| None |  |  |",
    ]


@pytest.mark.parametrize(
    ("rows", "spans", "marked", "header"),
    [
        (
            [["Name", "", "Age"], ["Ann", "Lee", "30"], ["Bob", "Ray", "40"]],
            [Span(0, 0, 1, 2)],
            None,
            "| Name | Name | Age |",
        ),
        (
            [["", "2026", ""], ["Town", "Plan", "Fact"], ["Riga", "1", "2"]],
            [Span(0, 1, 1, 2)],
            None,
            "| Town | 2026 Plan | 2026 Fact |",
        ),
        ([["Part", "Price"], ["name", "EUR"], ["Bolt", "2"]], [], 2, "| Part name | Price EUR |"),
        ([["Bolt", "2"], ["Nut", "3"]], [], 0, "|  |  |"),
        ([["1", "Bolt", "20"], ["2", "Nut", "30"]], [], None, "|  |  |  |"),
        ([["Name:", "Ann"], ["Town:", "Oslo"]], [], None, "|  |  |"),
        ([["Print", "100", "500"], ["Cards", "5", "3"]], [], None, "| Print | 100 | 500 |"),
        ([["Part", "Price"], ["", "EUR"], ["Bolt", "2"]], [], None, "| Part | Price EUR |"),
        ([["No", "Sum", "Tax"], ["", "free", "none"], ["1", "2", "3"]], [], None, "| No | Sum | Tax |"),
        ([["No", "A", "B"], ["", "old", "new"], ["1", "2", "3"]], [Span(0, 0, 2)], None, "| No | A old | B new |"),
        ([["Bolt", "10-12", "A"], ["Nut", "14", "B"]], [], None, "|  |  |  |"),
        ([["Weight", "10", "20"], ["Height", "14", "7"]], [], None, "|  |  |  |"),
    ],
)
def test_a_header_has_the_rows_that_its_spans_or_its_source_give_it(rows, spans, marked, header):
    assert grid_as_markdown(rows, spans, marked).splitlines()[0] == header
