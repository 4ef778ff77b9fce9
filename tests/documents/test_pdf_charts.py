import pytest

from graphs.documents import extract
from tests.documents.pages import cells_in, drawn, lines_at
from tests.knowledge.files import whole


def test_a_charts_numbers_are_not_read_as_a_table_and_its_page_is_named():
    def draw(page):
        for step in range(4):
            page.text(50, 100 + 50 * step, str(400 - 100 * step))
        for x, y, label in ((200, 120, "368"), (120, 205, "190"), (120, 268, "North"), (200, 268, "South")):
            page.text(x, y, label)
        page.line(75, 246, 260, 246)
        page.text(400, 121, "77")
        for step in range(4):  # these fall evenly too, but have no line
            page.text(500, 10 + 20 * step, str(2026 - step))

    read = extract.extract(".pdf", drawn(draw), 0)
    assert read.passages[0][1].endswith("[A chart, which was not read. Its labels: 368; 190; North; South]\n\n77")
    assert [page for page, _picture in read.about["unread_pages"]] == [1]


def pie(page):
    for start, end in ((0, 170), (170, 260), (260, 360)):
        page.solid_arc(100, 100, 150, start, end, style="F")


def bars_that_lie(page):
    for top, length in ((100, 138), (155, 57), (210, 105)):
        page.rect(100, top, length, 40, "F")


def bars_that_stand(page):
    for left, length in ((235, 138), (155, 57), (195, 105)):
        page.rect(left, 250 - length, 35, length, "F")


def line(page):
    page.polyline([(100, 250), (150, 120), (200, 180), (250, 100)])


@pytest.mark.parametrize("plot", [pie, bars_that_lie, bars_that_stand, line])
def test_a_chart_with_no_axis_gives_only_its_labels_and_a_remark(plot):
    def draw(page):
        page.set_fill_color(70, 120, 200)
        plot(page)
        for x, y, label in ((245, 110, "46"), (165, 175, "19"), (210, 230, "35"), (160, 265, "Rent")):
            page.text(x, y, label)
        page.text(50, 330, "Costs fell.")

    read = extract.extract(".pdf", drawn(draw), 0)
    assert read.passages == [(1, "[A chart, which was not read. Its labels: 46; 19; 35; Rent]\n\nCosts fell.")]
    assert list(map(str, read.about["remarks"])) == ["Pages with charts, whose values were not read: 1."]


def test_shaded_fields_and_a_torn_edge_are_no_chart():
    def draw(page):
        page.set_fill_color(200)
        for at, (label, value, width) in enumerate([("Days:", "14", 40), ("Sum:", "120", 90), ("Code:", "7731", 60)]):
            page.rect(100, 90 + 20 * at, width, 14, "F")
            page.text(50, 100 + 20 * at, label)
            page.text(103, 100 + 20 * at, value)
        page.polyline([(50 + 10 * at, 150 + 6 * (at % 2)) for at in range(20)])

    assert whole(".pdf", drawn(draw)) == "Days: 14\nSum: 120\nCode: 7731"


def test_bars_in_the_cells_of_a_table_and_rounded_buttons_are_no_chart():
    rows = [["Town", "Plan", "Sold"], ["Oslo", "90", "80"], ["Riga", "70", "35"], ["Bern", "60", "55"]]

    def draw(page):
        page.set_fill_color(120, 180, 240)
        for at, row in enumerate(rows):
            page.rect(245, 90 + 16 * at, int(row[2]) if at else 0, 13, "F")
            page.rect(50, 300 + 26 * at, 120, 24, "F", round_corners=True, corner_radius=11.9)
            for column, text in enumerate(row):
                page.text(50 + 100 * column, 100 + 16 * at, text)

    read = extract.extract(".pdf", drawn(draw), 0)
    assert cells_in(read.passages[0][1]) == rows and not read.about["remarks"]


def test_years_that_run_down_a_page_are_no_chart():
    assert whole(".pdf", lines_at(*((100 + 50 * at, (50, str(2026 - at))) for at in range(5)))).split()[-1] == "2022"
