from django.contrib import admin
from django.urls import path

from portal.access import signing_in, single_sign_on
from portal.api import api
from portal.pages import urls as pages

admin.autodiscover()  # only now, so that commands need not load the admin

urlpatterns = [
    *pages.urlpatterns,
    *signing_in.urlpatterns,
    *single_sign_on.urlpatterns,
    path("api/", api.urls),
    path("admin/", admin.site.urls),
]
