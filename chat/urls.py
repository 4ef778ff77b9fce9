from django.urls import path

from chat.views import conversations, editor, names, published, traces

urlpatterns = [
    path("graphs/<uuid:graph_id>/", editor.editor, name="editor"),
    path("graphs/<uuid:graph_id>/chat/", published.for_team, name="published_chat"),
    path("chat/<slug:link>/", published.for_anyone, name="public_chat"),
    path("graphs/<uuid:graph_id>/conversations/", conversations.menu, name="conversations"),
    path("graphs/<uuid:graph_id>/conversations/new/", conversations.new, name="conversation_new"),
    path("graphs/<uuid:graph_id>/runs/", traces.runs, name="runs"),
    path("graphs/<uuid:graph_id>/crossed/", traces.crossed, name="crossed"),
    path("graphs/<uuid:graph_id>/names/<str:node_id>/", names.readable, name="readable_names"),
    path("graphs/<uuid:graph_id>/preview/<str:node_id>/", names.preview, name="prompt_preview"),
    path("conversations/<uuid:conversation_id>/", conversations.show, name="conversation"),
    path(
        "conversations/<uuid:conversation_id>/earlier/<uuid:run_id>/",
        conversations.earlier,
        name="conversation_earlier",
    ),
    path("conversations/<uuid:conversation_id>/rename/", conversations.rename, name="conversation_rename"),
    path("conversations/<uuid:conversation_id>/delete/", conversations.delete, name="conversation_delete"),
    path("conversations/<uuid:conversation_id>/reset/", conversations.reset_state, name="state_reset"),
    path("runs/<uuid:run_id>/", traces.trace, name="trace"),
    path("runs/<uuid:run_id>/step/", traces.step, name="trace_step"),
    path("runs/<uuid:run_id>/step/again/", traces.again, name="trace_again"),
]
