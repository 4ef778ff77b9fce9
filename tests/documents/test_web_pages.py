import pytest

from graphs.documents import formats
from graphs.documents.contents import Unreadable
from tests.knowledge.files import whole


def read(html):
    return whole(".html", html.encode())


def rows(html):
    return [line for line in read(html).split("\n") if line and "---" not in line]


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>secret</p>",
        "<div style='DISPLAY: none !important'><p>secret</p></div>",
        "<span style='visibility:hidden'>secret</span>",
        "<span style='font-size:0px'>secret</span>",
        "<style>.a { display: none }</style><p class=a>secret</p>",
        "<dialog>secret</dialog><template>secret</template>",
        "<input type=hidden value=secret><input type=password value=secret>",
    ],
)
def test_hidden_content_stays_out(hidden):
    assert read(f"{hidden}<p>Shown") == "Shown"


@pytest.mark.parametrize(
    "html",
    [
        "<style>.tab { display: none } .tab.on { display: block }</style><p class='tab on'>Shown",
        "<style>.a { display: none } @media (min-width: 9em) { .a { display: block } }</style><p class=a>Shown",
        "<style>@media print { p { display: none } } p::: { display: none }</style><p>Shown",
        "<style>p { display: none }</style><p style='display: block'>Shown",
        "<body style='display: none'>Shown",
        "<div style='font-size: 0'><p style='font-size: 9pt'>Shown",
        "<html><body></body></html><p>Shown",
        "<font>" * 1500 + "Shown",
    ],
    ids=["a tab", "a wide screen", "not printed", "overruled", "until loaded", "a mail's column", "late", "unclosed"],
)
def test_what_a_browser_shows_stays_in(html):
    assert read(html) == "Shown"


def test_a_pages_header_and_footer_are_read_without_their_navigation():
    links = "<ul><li><a href=/a>About</a><li><a href=/b>Blog</a></ul>"
    html = f"<header class=navbar>Call 555{links}</header><nav>Home</nav><ul class=menu><li>Soup 5</ul><footer>VAT 77"
    assert rows(html) == ["Call 555", "- Soup 5", "VAT 77"]


def test_a_forms_values_stand_beside_their_labels():
    html = """<p><label>Name <input value=Ivan></label><p>Dept <select><option>Sales<option selected>Logistics</select>
        <p><label><input type=checkbox checked>Express</label><label><input type=radio>Pickup</label>
        <p>Note <textarea>Ring twice</textarea>"""
    assert rows(html) == ["Name Ivan", "Dept Logistics", "☒ Express ☐ Pickup", "Note Ring twice"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (r"<p>C:\temp\*.txt [draft] a_b \\host", r"C:\temp\*.txt [draft] a_b \\host"),
        ("<p>1. May", "1. May"),
        ("<p style='display: flex'><span>10</span><span>20</span>", "10 20"),
        ("<a href=/><img src=logo.png></a> Prei&shy;se", "Preise"),
        ("10<sup>3</sup> H<sub>2</sub>O fact<sup><a href=#n>[1]</a></sup>", "10³ H₂O fact[1]"),
        ("<span style='text-decoration: line-through'>50</span> <s>45</s> 40", "~~50~~ ~~45~~ 40"),
        ("<ol type=a start=2><li>Pay<li>Ship</ol>", "b. Pay\nc. Ship"),
    ],
)
def test_text_reads_as_it_is_shown(html, text):
    assert read(html) == text


def test_a_merged_value_stands_in_each_row_under_one_header():
    html = """<table><caption>Budget</caption><tr><th rowspan=2>Region<th colspan=2>2026<tr><th>Plan<th>Actual
        <tr><td rowspan=2><b>South</b><td>1<td>2<tr><td style="visibility: hidden">3<td><img alt=Yes></table>"""
    assert rows(html) == ["Budget", "| Region | 2026 Plan | 2026 Actual |", "| South | 1 | 2 |", "| South |  | Yes |"]


def test_a_table_of_labels_and_values_has_no_header():
    html = "<table><tr><th>Weight<td>5 kg<tr><th>Colour<td>Red</table>"
    assert rows(html) == ["|  |  |", "| Weight | 5 kg |", "| Colour | Red |"]


def test_a_layout_table_is_unfolded_and_the_figures_in_it_keep_their_columns():
    figures = "<table role=presentation><tr><td>Date<td>Debit<td>Credit<tr><td>1 May<td><td>75</table>"
    html = f"<table><tr><td><h1>Statement</h1><td>Hello<tr><td colspan=2>{figures}</table>"
    assert rows(html) == ["# Statement", "Hello", "| Date | Debit | Credit |", "| 1 May |  | 75 |"]


@pytest.mark.parametrize(
    ("html", "cause"),
    [("<table><tr>" + "<td colspan=1000>x" * 50 + "<tr><td>1" * 50, "too_large"), ("<div>a" * 1500, "too deeply")],
    ids=["spans", "depth"],
)
def test_a_page_that_cannot_be_read_whole_is_refused(html, cause):
    with pytest.raises(Unreadable, match=cause):
        read(html)


def test_a_page_labelled_iso_8859_1_is_read_as_browsers_do():
    page = formats.read(".html", '<meta charset="ISO-8859-1"><title> Café\n menu</title>“Tea” – 5 €'.encode("cp1252"))
    assert (page.pages, page.title) == ([(None, "“Tea” – 5 €")], "Café menu")


def test_figures_and_frames_are_remarks_and_a_logo_is_not():
    assert not formats.read(".html", b"<img src=logo.png width=90 height=30>Text<iframe height=0></iframe>").remarks
    told = formats.read(".html", b"<figure><img src=a.png></figure>Text<iframe src=b></iframe>").remarks
    assert [str(each).split()[0] for each in told] == ["Pictures", "Frames"]


@pytest.mark.parametrize(
    "html",
    [
        "<style>.tab { display: none } .tab.active { display: block }</style><p class=tab>Shown",
        "<style>.answer { display: none } .item.open > .answer { display: block }</style><p class=answer>Shown",
        "<style>.fold:not(.show) { display: none }</style><a data-toggle=x href='#a'></a><p id=a class=fold>Shown",
        "<button aria-controls=a></button><div id=a hidden>Shown<p hidden>secret</div>",
        "<p role=tabpanel style='display: none'>Shown",
    ],
)
def test_what_a_click_opens_is_read(html):
    assert read(html) == "Shown"


@pytest.mark.parametrize("section", ["<th colspan=3>Fruit", "<th>Fruit<td><td>"])
@pytest.mark.parametrize("head", ["<thead>{}</thead>", "{}"])
def test_a_section_under_the_header_is_no_part_of_it(head, section):
    html = f"<table>{head.format('<tr><th>Item<th>Price<th>Left')}<tr>{section}<tr><td>Fig<td>1<td>2</table>"
    assert rows(html) == ["| Item | Price | Left |", "| Fruit |  |  |", "| Fig | 1 | 2 |"]


@pytest.mark.parametrize("head", ["<th rowspan=2>Item<th>Price<tr><th>EUR", "<th>Item<th>Price<tr><td><th>EUR"])
def test_a_lone_unit_is_part_of_the_header(head):
    assert rows(f"<table><tr>{head}<tr><td>Fig<td>1</table>") == ["| Item | Price EUR |", "| Fig | 1 |"]


def test_an_icon_that_is_alone_in_a_cell_is_read_by_its_label():
    icons = "<td><svg aria-label=No><path/></svg><td><i title=Yes></i><td>5 <i title=Help></i>"
    assert rows(f"<table><tr><th>Plan<th>A<th>B<th>C<tr><th>Export{icons}</table>")[1] == "| Export | No | Yes | 5 |"


def test_a_list_has_the_numbers_that_a_browser_shows():
    html = "<ol start=3><li>a<li value=7>b<li>c</ol><ol reversed><li>d<li>e</ol>"
    assert rows(html) == ["3. a", "7. b", "8. c", "2. d", "1. e"]


@pytest.mark.parametrize("action", ["Edit", "Delete"])
def test_an_unnamed_last_column_does_not_draw_the_first_row_into_the_header(action):
    html = f"<table><tr><th>Name<th>Phone<th><tr><td><td>Office<td>Edit<tr><td>Bo<td>12<td>{action}</table>"
    assert rows(html) == ["| Name | Phone |  |", "|  | Office | Edit |", f"| Bo | 12 | {action} |"]


def test_blocks_with_the_roles_of_a_table_are_one():
    head = "<div role=row><b role=columnheader>Name</b><b role=columnheader>Left</b></div>"
    row = "<div role=row><span role=cell>Tea</span><span role=cell>2</span></div>"
    assert rows(f"<div role=table><p>Stock</p>{head}{row}</div>") == ["Stock", "| Name | Left |", "| Tea | 2 |"]


@pytest.mark.parametrize(
    "inner",
    [
        "<span role=cell>Tea</span>",
        "<div role=row><span role=cell>Tea</span></div>",
        "<div role=table><div role=row><span role=cell>Tea</span></div></div>",
    ],
)
def test_roles_within_a_cell_add_no_cells_to_its_table(inner):
    head = "<div role=row><b role=columnheader>Name</b><b role=columnheader>Left</b></div>"
    row = f"<div role=row><div role=gridcell>{inner}</div><div role=gridcell>2</div></div>"
    assert rows(f"<div role=grid>{head}{row}</div>") == ["| Name | Left |", "| Tea | 2 |"]
