import io
import struct
from datetime import date

import olefile
import pptx
import pytest
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from graphs.documents import formats
from tests.documents.office_files import BUDGET, remarks, saved
from tests.knowledge.files import slides, whole

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


@pytest.mark.parametrize("suffix", [".pptx", ".odp"])
def test_slides_are_pages_with_their_notes_tables_and_charts(suffix):
    pages = dict(formats.read(suffix, saved(f"deck{suffix}")).pages)
    assert list(pages) == [1, 3, 4, 6]
    assert pages[1] == "## Plan\n\n- Ship 10³\n- ~~old~~\n\n> Say hello"
    assert pages[3] == f"Grouped\n\n{BUDGET}"
    assert pages[4].endswith("|  | Tea |\n| --- | --- |\n| Q1 | 1.5 |\n| Q2 | 2 |")
    told = ["Hidden slides were not read: 2.", "Pictures that were not read: 1."]
    assert remarks(suffix, saved(f"deck{suffix}")) == told


def test_old_slides_are_pages_that_leave_out_what_is_hidden_and_say_what_is_lost():
    pages = dict(formats.read(".ppt", saved("deck.ppt")).pages)
    assert pages[1] == "## Plan\n\n- Ship 10³\n- old\n\n> Say hello"
    assert pages[3] == f"Grouped\n\n{BUDGET}"
    assert "HIDDEN" not in "".join(pages.values())
    assert [each.split()[0] for each in remarks(".ppt", saved("deck.ppt"))] == ["Hidden", "Embedded", "Pictures"]


def test_a_damaged_old_slide_is_named_and_the_others_are_read():
    with olefile.OleFileIO(content := io.BytesIO(saved("cards.ppt")), write_mode=True) as container:
        stream = bytearray(container.openstream("PowerPoint Document").read())
        length = stream.index("Agenda".encode("utf-16-le")) - 4
        struct.pack_into("<I", stream, length, 11)  # half a character
        container.write_stream("PowerPoint Document", bytes(stream))
        damaged = content.getvalue()
    pages = formats.read(".ppt", saved("cards.ppt")).pages
    assert formats.read(".ppt", damaged).pages == [page for page in pages if page[0] != 3]
    assert "Pages that are damaged, and were not read: 3." in remarks(".ppt", damaged)


def test_old_slides_keep_the_numbers_of_their_lists():
    steps = "1. Open\n   a. Left\n   b. Right\n2. Pour\n   - Care\n3. Close\n- Note\nIV. Four\nV. Five"
    assert whole(".ppt", saved("steps.ppt")) == f"## Steps\n\n{steps}"


@pytest.mark.parametrize("suffix", [".pptx", ".ppt", ".odp"])
def test_slides_read_alike_in_each_format(suffix):
    pages = dict(formats.read(suffix, saved(f"cards{suffix}")).pages)
    assert pages[2].split()[2:] == [f"{line}{card}" for card in range(1, 7) for line in ("Name", "Role")]
    assert pages[3] == "## Agenda\n\n9:00\n\nWelcome to the day\n\n10:00\n\nResults\n\n12:00\n\nLunch"
    assert [word for word in pages[4].split() if word.isdecimal()] == ["1", "2", "3", "4"]
    assert pages[5].endswith("**Pros**\n\n- Cheap\n- Fast\n\n**Cons**\n\n- Loud")
    table = "| North | 1 |  |\n| North | 3 | 4<br>5 |\n|  |  | 9 |"
    assert pages[6].endswith(f"{table}\n\nSource: us\n\n[Comment by Anna: Поздно]\n\n> Say it")
    assert pages[7].replace("\n\n", "\n") == "## Link\n- [site](https://x.example/a)\n  - **inner**"


# The boxes of a slide in the order of reading, each as left, top, width, height. A card's ground has no text.
SLIDES = {
    "a column": {"a": (0, 0, 9, 4), "b": (0, 5, 9, 4)},
    "cards between two lines": {
        "intro": (0, 0, 50, 4),
        **{"Basic": (0, 10, 20, 8), "$5": (0, 20, 20, 8), "Pro": (30, 10, 20, 8), "$15": (30, 20, 20, 8)},
        "note": (0, 30, 50, 4),
    },
    "close cards on grounds": {
        **{"": (0, 0, 20, 40), "Basic": (0, 0, 20, 8), "$5": (0, 30, 20, 8)},
        **{" ": (21, 0, 20, 40), "Pro": (21, 0, 20, 8), "$15": (21, 30, 20, 8)},
    },
    "labels far from their values": {"a": (0, 0, 5, 4), "1": (15, 0, 30, 4), "b": (0, 5, 5, 4), "2": (15, 5, 30, 4)},
    "a label on a larger box": {"ground": (0, 0, 50, 50), "label": (10, 10, 5, 5)},
}


@pytest.mark.parametrize("name", SLIDES)
def test_a_slides_boxes_come_as_a_person_reads_them(name):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for text, box in reversed(SLIDES[name].items()):
        shapes.add_textbox(*box).text = text
    deck.save(content := io.BytesIO())
    assert whole(".pptx", content.getvalue()).split() == list(filter(str.strip, SLIDES[name]))


def chart_of(kind, data):
    deck = pptx.Presentation(io.BytesIO(slides("Sales", "")))
    deck.slides[0].shapes.add_chart(kind, 0, 0, 9, 9, data)
    deck.save(content := io.BytesIO())
    return content.getvalue()


def test_a_charts_values_stay_with_their_dates_across_gaps():
    data = CategoryChartData(number_format="0%")
    data.categories = [date(2026, 1, 1), date(2026, 2, 1)]
    data.add_series("Tea", (0.1, None))
    data.add_series("Milk", (None, 0.4))
    rows = "|  | Tea | Milk |\n| --- | --- | --- |\n| 2026-01-01 | 10% |  |\n| 2026-02-01 |  | 40% |"
    assert whole(".pptx", chart_of(XL_CHART_TYPE.LINE, data)).endswith(rows)


def test_a_charts_category_of_two_levels_is_one():
    data = CategoryChartData()
    year = data.add_category("2026")
    year.add_sub_category("Q1"), year.add_sub_category("Q2")
    data.add_series("Tea", (3, 4))
    assert whole(".pptx", chart_of(XL_CHART_TYPE.LINE, data)).endswith("| 2026 Q1 | 3 |\n| 2026 Q2 | 4 |")


def test_a_chart_whose_series_share_no_axis_values_is_a_remark():
    data = XyChartData()
    data.add_series("Tea").add_data_point(1, 2)
    assert whole(".pptx", chart_of(XL_CHART_TYPE.XY_SCATTER, data)).endswith("| 1 | 2 |")
    data.add_series("Milk").add_data_point(5, 6)
    assert whole(".pptx", content := chart_of(XL_CHART_TYPE.XY_SCATTER, data)) == "## Sales"
    assert remarks(".pptx", content) == ["Some charts were not read."]


def deck_with(kind, xml, then=lambda slide, relationship: None):
    """A slide that refers to a part of this kind."""
    deck = pptx.Presentation(io.BytesIO(slides("Plan", "Ship")))
    part = pptx.opc.package.Part(pptx.opc.packuri.PackURI(f"/ppt/{kind}.xml"), "text/xml", deck.part.package, xml)
    then(deck.slides[0], deck.slides[0].part.relate_to(part, f"{RELATIONSHIPS}/{kind}"))
    deck.save(content := io.BytesIO())
    return content.getvalue()


def test_a_slides_comment_is_read_with_it():
    comments = f"<p:cmLst {pptx.oxml.ns.nsdecls('p')}><p:cm><p:text>Too late</p:text></p:cm></p:cmLst>"
    assert whole(".pptx", deck_with("comments", comments.encode())) == "## Plan\n\n- Ship\n\n[Comment: Too late]"


def test_the_text_of_smartart_is_read():
    diagram = "http://schemas.openxmlformats.org/drawingml/2006/diagram"
    names = f'{pptx.oxml.ns.nsdecls("p", "a", "r")} xmlns:d="{diagram}"'
    point = '<d:pt modelId="1"><d:t><a:p><a:r><a:t>Design</a:t></a:r></a:p></d:t></d:pt>'

    def show(slide, relationship):
        data = (
            f'<a:graphic><a:graphicData uri="{diagram}"><d:relIds r:dm="{relationship}"/></a:graphicData></a:graphic>'
        )
        slide.shapes._spTree.append(pptx.oxml.parse_xml(f"<p:graphicFrame {names}>{data}</p:graphicFrame>"))

    model = f"<d:dataModel {names}><d:ptLst>{point}</d:ptLst></d:dataModel>"
    assert whole(".pptx", deck_with("diagramData", model.encode(), show)).endswith("Design")
