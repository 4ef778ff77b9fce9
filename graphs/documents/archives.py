import io
import zipfile

from graphs.documents.contents import Unreadable

UNPACKED_BYTES = 300_000_000


def check_unpacked_size(content: bytes) -> None:
    """Office files are ZIP archives, and a small one can unpack to any size."""
    is_archive = zipfile.is_zipfile(file := io.BytesIO(content))
    if is_archive and sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > UNPACKED_BYTES:
        raise Unreadable("too_large")
