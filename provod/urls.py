from django.urls import include, path

urlpatterns = [path("", include("graphs.urls")), path("", include("chat.urls"))]

handler400 = "graphs.views.errors.bad_request"
handler500 = "graphs.views.errors.server_error"
