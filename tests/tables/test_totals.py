"""Which rows of a sheet are data, and which are totals or belong to its header."""

import pytest

from graphs.tables import converting
from tests.tables.files import query, remarks_of, workbook

ITEMS = [["Item", "Town", "Sum"], ["a", "Oslo", 10], ["b", "Oslo", 5], ["c", "Riga", 7], ["d", "Riga", 1]]


@pytest.mark.parametrize(
    "rows",
    [
        ITEMS,
        [["Report"], [], *ITEMS, [], ["Signed: the accountant"]],
        [*ITEMS, ["Total", None, 23]],
        [*ITEMS, [], ["Итого:", None, 23]],
        [*ITEMS, [None, None, 23]],
        [*ITEMS[:3], [None, "Oslo Total", 15], *ITEMS[3:], [None, "Riga Total", 8], [None, "Grand Total", 23]],
        [*ITEMS[:3], ITEMS[0], *ITEMS[3:]],
        [ITEMS[0], [None, None, "$"], *ITEMS[1:]],
        [*ITEMS[:4], ["d", "Riga", "1"]],
        [*ITEMS[:2], ["Total", "Oslo", 5], *ITEMS[3:]],
    ],
    ids=[
        "plain",
        "title",
        "total",
        "итого",
        "bare total",
        "subtotals",
        "header again",
        "units",
        "typed",
        "a firm named Total",
    ],
)
async def test_only_rows_of_data_are_counted(rows):
    turn = await query("select count(*) as n, sum(#3) as total from t", {"t.xlsx": workbook(rows)})
    assert (turn.value, remarks_of(turn)) == ([{"n": 4, "total": 23}], [])


@pytest.mark.parametrize(
    ("lines", "total", "remark"),
    [
        ("Acme;1;100|Total Energies;1;5000|Shell;4;70|BP;2;30|Total;8;5200", 5200, ""),
        ("a;2;100|b;3;100|Colgate Total;5;400", 600, ""),
        ("a;1;100|b;1;200|c;1;50|;3;999", 1349, ""),
        ("BP;1;100|Shell;1;70|Total;1;55", 225, "is no sum of the others"),
        ("a;1;$10.00|b;1;$20.00|Total for March;2;$30.00", 30, ""),
        ("a;1;1 200,50 ₽|b;1;10 ₽|Итого по складу;;1 210,50 ₽|c;1;100 ₽|Итого по цеху;;100 ₽", 1310.5, ""),
        ("a;1;7|N Total;;7|b;1;30|x Total;;30|c;1;40|y Total;;40|S Total;;70|Grand Total;;77", 77, ""),
        ("a;1;3|b;1;4|Сумма;2;7", 7, ""),
        ("a;1;10,4|b;1;20,4|Total for March;2;31", 30.8, ""),
        ("Total;3;60|a;1;10|b;1;20|c;1;30", 60, ""),
        ("Fruit;;30|a;1;10|b;1;20|Nuts;;7|c;1;3|d;1;4|Итого;;37", 37, ""),
        ("a;;30|b;1;10|c;1;20|d;;8|e;1;3|f;1;4", 75, ""),
        ("North;2;30|a;1;10|b;1;20|South;1;5|c;1;5|Grand Total;3;35", 35, ""),
        ("a;1;10|b;1;20|North;2;30|c;1;4|d;1;4|South;2;8|Итого;4;38", 38, ""),
        ("North;2;300|a;1;100|b;1;200|South;2;750|c;1;150|d;1;600", 1050, "leaves out as totals: 2."),
        ("a;1;100|b;1;200|North;2;300|c;1;750|South;1;750|d;1;5|e;1;6|West;2;11", 1061, "leaves out as totals: 3."),
        ("EU;3;35|North;2;30|a;1;10|b;1;20|South;1;5|c;1;5|Total;3;35", 35, ""),
        ("Pay;1;500|of it bonuses;1;200|Rent;1;30|Total;2;530", 730, "do not add up to its row “Total”"),
        ("Сальдо на начало;;500|a;1;10|b;1;20|Обороты за период;;30|Сальдо на конец;;530", 30, ""),
        ("a;1;10|b;1;20|Total;2;30|Average;1;15", 30, ""),
        ("a;1;10|b;1;20|Итого;;30|НДС 20%:;;6|Всего к оплате;;36", 30, ""),
        ("a;1;10|b;1;20|Tax;1;7|Total;3;37", 37, ""),
        ("a;1;10|b;1;20|c;1;5|Net sales;3;35", 70, "Its last row equals the sum of the others"),
        ("a;1;1|b;1;2|c;1;3|d;1;4|e;1;5|f;1;6|Net sales;6;21", 21, "leaves out as totals: 1."),
        ("Email;1;10|Phone;1;10|Chat;1;10|Post;1;10|Total;2;20", 40, "do not add up"),
        ("Rent;1;100|Food;1;40|Subtotal;2;140|Tax;1;20|Total;3;160", 160, ""),
        ("1;2;3|a;1;10|b;1;20", 30, ""),
        ("a;1;-200,50|b;1;+300,00", 99.5, ""),
        ("a;1;10|b; and c;1;20|d;1;5|e;1;5", 21, "Row 3 has more cells"),
    ],
)
async def test_a_row_is_a_total_by_its_figures(lines, total, remark):
    content = "name;count;amount\n" + lines.replace("|", "\n")
    turn = await query("select sum(amount) as n from t", {"t.csv": content.encode()})
    assert (turn.value, len(remarks_of(turn))) == ([{"n": total}], bool(remark))
    assert remark in "".join(remarks_of(turn))


@pytest.mark.parametrize(
    "lines",
    [
        "Day,Hours,Note|2026-01-05,4,a|2026-01-05,4,b|2026-01-06,8,|2026-01-07,5,a|2026-01-07,3,b|2026-01-08,8,",
        "SKU,Product,Price,Note|A1,Aquafresh,5,mint|A2,Colgate Total,5,|A3,Brush,2,soft|A4,Floss,4,waxed",
        "Day,What,Amount,Ref|2026-01-01,Opening balance,100,|2026-01-02,Pay,340,a|2026-01-03,Rent,-55,b",
        "Day,Amount|2026-01-01,100|2026-01-02,150|2026-01-03,250|2026-01-04,500",
        "Respondent,Q1,Q2,Q3|1,2,3,4|2,5,n/a,1|3,4,4,2",
        "Order,Customer,Amount|1001,Ann,5|1002-B,,|1003,Cy,7",
        "Счёт;Статус;Сумма;Оплачен|1;Оплачен;5000;01.03.2026|2;Оплачен;700;02.03.2026|3;К оплате;3300;",
        "Name,Qty,Note|A,1|B,2|C,3,urgent|D,4|E,5",
        'id,comment,score|1,"Hello\nworld" ,5|2,"a b",4',
    ],
)
def test_data_that_only_resembles_totals_or_headers_is_kept(lines):
    found = converting.convert(lines.replace("|", "\n").encode())
    assert ([table["row_count"] for table in found["tables"]], found["remarks"]) == ([lines.count("|")], [])


async def test_rows_of_totals_are_a_table_of_their_own():
    turn = await query("select item as a, sum as b from t_totals", {"t.xlsx": workbook([*ITEMS, ["Total", None, 23]])})
    assert turn.value == [{"a": "Total", "b": 23}]
