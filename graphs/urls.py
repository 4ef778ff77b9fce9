from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from graphs.views import accounts, administration, canvas, connections, inspector, knowledge, library

urlpatterns = [
    path("", library.home, name="home"),
    path("healthz", accounts.health, name="health"),
    path("setup/", accounts.setup, name="setup"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("accounts/login/", accounts.sign_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("administration/", administration.page, name="administration"),
    path("administration/accounts/<int:user_id>/", administration.account, name="administration_account"),
    path("administration/remove/<slug:kind>/<int:key>/", administration.remove, name="administration_remove"),
    path("teams/<int:team_id>/", library.graphs, name="graphs"),
    path("teams/<int:team_id>/new/", library.new, name="graph_new"),
    path("teams/<int:team_id>/import/", library.import_file, name="graph_import"),
    path("teams/<int:team_id>/connections/", connections.connections, name="connections"),
    path("teams/<int:team_id>/connections/new/<slug:provider>/", connections.new, name="connection_new"),
    path("teams/<int:team_id>/knowledge/", knowledge.bases, name="knowledge_bases"),
    path("connections/", library.home, {"page": "connections"}, name="my_connections"),
    path("connections/<int:connection_id>/", connections.edit, name="connection"),
    path("connections/<int:connection_id>/test/", connections.test, name="connection_test"),
    path("connections/<int:connection_id>/delete/", connections.delete, name="connection_delete"),
    path("knowledge/<int:base_id>/", knowledge.base, name="knowledge"),
    path("knowledge/<int:base_id>/upload/", knowledge.upload, name="knowledge_upload"),
    path("knowledge/<int:base_id>/search/", knowledge.search, name="knowledge_search"),
    path("knowledge/<int:base_id>/delete/", knowledge.delete, name="knowledge_delete"),
    path("knowledge/<int:base_id>/files/<int:document_id>/retry/", knowledge.retry_document, name="document_retry"),
    path("knowledge/<int:base_id>/files/<int:document_id>/delete/", knowledge.delete_document, name="document_delete"),
    path("graphs/<uuid:graph_id>/edit/", canvas.edit, name="edit"),
    path("graphs/<uuid:graph_id>/changes/", canvas.changes, name="changes"),
    path("graphs/<uuid:graph_id>/inspect/", inspector.inspect, name="inspect"),
    path("graphs/<uuid:graph_id>/copy/", inspector.copy, name="copy"),
    path("graphs/<uuid:graph_id>/models/", inspector.model_names, name="model_names"),
    path("graphs/<uuid:graph_id>/skills/<str:node_id>/", inspector.skill_file, name="skill_file"),
    path("graphs/<uuid:graph_id>/skills/<str:node_id>/upload/", inspector.skill_upload, name="skill_upload"),
    path("graphs/<uuid:graph_id>/export/", library.export, name="graph_export"),
    path("graphs/<uuid:graph_id>/rename/", library.rename, name="graph_rename"),
    path("graphs/<uuid:graph_id>/duplicate/", library.duplicate, name="graph_duplicate"),
    path("graphs/<uuid:graph_id>/delete/", library.delete, name="graph_delete"),
    path("graphs/<uuid:graph_id>/restore/", library.restore, name="graph_restore"),
]
