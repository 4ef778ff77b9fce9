"""Prepares the pictures, charts and shapes that Word and PowerPoint files describe in the same way."""

from graphs.documents.archives import Package
from graphs.documents.elements import Element, attribute, remove
from graphs.documents.prepared import CHARTS_UNREAD, OBJECTS_UNREAD, SMALL_PICTURE_CM2
from graphs.engine.phrases import Phrase

EMU_PER_CM = 360_000


def prepare_drawings(root: Element) -> list[Phrase]:
    """Removes small pictures and the previews of embedded objects. Returns remarks on what will not be read."""
    for picture in list(root.iter("{*}pic")):
        size = picture.find("{*}spPr/{*}xfrm/{*}ext")
        area = float(attribute(size, "cx", "inf")) * float(attribute(size, "cy", "inf")) / EMU_PER_CM**2
        if area < SMALL_PICTURE_CM2:
            remove(picture)
    remarks = []
    for embedded in list(root.iter("{*}OLEObject", "{*}oleObj", "{*}control")):
        remarks.append(OBJECTS_UNREAD)
        remove(next(embedded.iterancestors("{*}object", "{*}graphicFrame"), embedded))
    if any(attribute(data, "uri").endswith("/chartex") for data in root.iter("{*}graphicData")):
        remarks.append(CHARTS_UNREAD)  # the kinds added in Office 2016, such as waterfalls
    return remarks


def main_part(package: Package) -> str:
    return package.related("", "officeDocument")[0]
