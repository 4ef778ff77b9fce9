from django.urls import include, path

urlpatterns = [path("", include("graphs.urls")), path("", include("chat.urls"))]
