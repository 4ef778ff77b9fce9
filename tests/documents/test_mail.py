import base64
import io
from email.message import EmailMessage

import pytest
from PIL import Image

from graphs.documents import formats, mail
from graphs.documents.contents import Unreadable
from tests.knowledge.files import pdf, picture, whole, word


def letter(subject="Счёт", text="К оплате 4 200.", **files):
    made = EmailMessage()
    made["Subject"], made["From"] = subject, "Анна <anna@example.com>"
    made.set_content(text, cte="base64")
    for name, content in files.items():
        made.add_attachment(content, "application", "octet-stream", filename=name.replace("_", "."))
    return made


def lines(made):
    return list(filter(None, whole(".eml", bytes(made)).split("\n")))


def remarks(made):
    return [str(remark) for remark in formats.read(".eml", bytes(made)).remarks]


def test_a_mail_is_read_with_its_headers_and_its_attachments():
    made = letter(счёт_csv=b"Item,Sum\nHinge,4200\n", terms_md=b"# Terms\n\nNet 30")
    made["To"], made["Date"] = "a@example.com, b@example.com", "Mon, 01 Mar 2027 09:30:00 +0300"
    assert lines(made) == [
        "# Счёт",
        "From: Анна <anna@example.com>",
        "To: a@example.com, b@example.com",
        "Date: Mon, 01 Mar 2027 09:30:00 +0300",
        "К оплате 4 200.",
        "## Attachment: счёт.csv",
        *("| Item | Sum |", "| --- | --- |", "| Hinge | 4200 |"),
        *("## Attachment: terms.md", "### Terms", "Net 30"),
    ]


def test_of_two_forms_of_the_text_the_shown_one_is_read_and_its_logo_is_no_remark():
    made = letter(text="Open this in a browser.")
    made.add_alternative("<div hidden>Teaser</div><p>10<sup>3</sup> pieces<img src='cid:logo'>", subtype="html")
    made.get_payload()[1].add_related(picture(), "image", "png", cid="<logo>", filename="logo.png")
    assert (lines(made)[2:], remarks(made)) == (["10³ pieces"], [])


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        ("Content-Type: text/plain; charset=iso-8859-1", "“5 €”".encode("cp1252"), "“5 €”"),
        ("Content-Type: text/plain; charset=koi8-r", "Счёт".encode("koi8-r"), "Счёт"),
        ("Content-Type: text/plain; charset=unknown-8bit", "Счёт за март".encode(), "Счёт за март"),
        ("MIME-Version: 1.0", "Счёт за март".encode(), "Счёт за март"),
        ("Content-Type: text/plain; format=flowed", b"One \r\nline.\r\nTwo.", "One line.\nTwo."),
    ],
)
def test_a_body_is_read_however_it_is_labelled(headers, body, text):
    assert whole(".eml", f"Subject: Счёт\r\n{headers}\r\n\r\n".encode() + body) == f"# Счёт\n\n{text}"


@pytest.mark.parametrize(
    ("sender", "shown"),
    [('"', '"'), ("Petrov, Ivan [Sales] <a@>", "Petrov, Ivan [Sales] <a@>"), ('"=?koi8-r?b?4c7OwQ==?="', '"Анна"')],
)
def test_a_malformed_address_is_shown_as_it_is(sender, shown):
    assert whole(".eml", f"From: {sender}\n\nHello there".encode()) == f"From: {shown}\n\nHello there"


def test_an_attachment_that_cannot_be_read_is_named_with_its_cause():
    made = letter(locked_pdf=pdf("Secret.", password="word"), cut_docx=word("One.")[:-200], fine_txt=b"Hello there")
    assert lines(made)[-1] == "Hello there"
    assert remarks(made) == [
        "The attachment “locked.pdf” was not read. The file is protected by a password. Upload a copy without one.",
        "The attachment “cut.docx” was not read. The file is damaged or cut off, or is not what its name says.",
    ]


def test_an_attachments_own_remarks_bear_its_name():
    assert remarks(letter(a_html=b"Text<iframe></iframe>")) == [
        "“a.html”: Frames and other embedded content were not read."
    ]


def test_an_attachment_that_is_only_a_picture_is_kept_for_a_model_that_can_see():
    Image.linear_gradient("L").resize((600, 600)).point(lambda shade: 255 * (shade % 128 > 8)).save(
        photograph := io.BytesIO(), "JPEG"
    )
    read = formats.read(".eml", bytes(letter(damage_jpg=photograph.getvalue())))
    assert [Image.open(io.BytesIO(page)).size for page in read.unread_pages.values()] == [(600, 600)]
    assert "“damage.jpg” was not read" in str(read.remarks[0])


def test_a_forwarded_mail_is_read_with_its_own_attachments():
    inner, as_part = letter("Первое", note_txt=b"Inside it"), letter("Fwd")
    as_part.add_attachment(inner)
    encoded = b"Subject: Fwd\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    for made in (as_part, letter("Fwd", first_eml=bytes(inner)), encoded + base64.encodebytes(bytes(inner))):
        assert "## Первое" in lines(made)
        assert lines(made)[-2:] == ["### Attachment: note.txt", "Inside it"]


def test_attachments_are_limited_in_number_and_in_depth(monkeypatch):
    monkeypatch.setattr(mail, "ATTACHMENTS", 2)
    monkeypatch.setattr(mail, "DEPTH", 2)
    assert remarks(letter(a_txt=b"One", b_txt=b"Two", c_txt=b"Three")) == ["Only the first 2 attachments were read."]
    deep = letter(a_eml=bytes(letter(b_eml=bytes(letter()))))
    assert remarks(deep) == ["The attachment “b.eml” was not read. It is nested inside too many other mails."]


def test_an_encrypted_or_cut_mail_says_so():
    assert "encrypted" in remarks(b"Subject: A\nContent-Type: application/pkcs7-mime\n\nMIAGCSqG")[0]
    assert "cut off" in remarks(bytes(letter(a_txt=b"Some words " * 50))[:-100])[0]


def test_a_file_with_no_headers_is_no_mail():
    with pytest.raises(Unreadable, match="damaged"):
        whole(".eml", b"Just some words.")


def test_a_saved_page_is_read_without_its_resources():
    made = EmailMessage()
    made.set_content("<title>Чай</title><a href=b>Цены</a>", "html", headers=["Content-Location: http://a.test/"])
    made.add_related("p { color: red }", "css")
    page = mail.read_saved_page(bytes(made))
    assert (page.pages, page.title) == ([(None, "[Цены](http://a.test/b)")], "Чай")


def test_a_header_that_names_no_charset_has_that_of_the_text():
    content = "Subject: Счёт\nContent-Type: text/plain; charset=windows-1251\n\nДобрый день".encode("cp1251")
    assert whole(".eml", content) == "# Счёт\n\nДобрый день"
