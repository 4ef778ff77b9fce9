from django.urls import include, path

urlpatterns = [path("", include("graphs.urls")), path("", include("chat.urls"))]

handler400 = "graphs.pages.errors.bad_request"
handler500 = "graphs.pages.errors.server_error"
