from django.db import migrations
from django.db.models import Exists, OuterRef, Q


def mark_outdated(apps, schema_editor):
    """Files that are still unread need no mark: they will be read by the new readers anyway."""
    has_pieces = Exists(apps.get_model("graphs", "UploadPiece").objects.filter(document=OuterRef("pk")))
    documents = apps.get_model("graphs", "Document").objects.filter(state__in=["ready", "failed"])
    documents.filter(has_pieces | ~Q(content=b"")).update(is_outdated=True)


class Migration(migrations.Migration):
    dependencies = [("graphs", "0020_sites_and_titles")]

    operations = [migrations.RunPython(mark_outdated, migrations.RunPython.noop)]
