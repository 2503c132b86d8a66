"""Signing in on the site, which leads a facet's owner to that facet's queue and figures."""

from django.contrib import messages
from django.contrib.auth.views import LoginView
from django.urls import reverse
from django.utils.html import format_html

from core.admin import signed_in
from ontology.facets import owned_by


class SignIn(LoginView):
    template_name = "account/sign_in.html"
    next_page = "account"

    def get_success_url(self) -> str:
        if not owned_by(signed_in(self.request)):
            return super().get_success_url()
        if (asked := self.get_redirect_url()) in ("", reverse("home")):
            return reverse("admin:index")
        # They came from a page that they were reading, and go back to it.
        link = format_html('<a href="{}">See the review queue and figures of your facets</a>', reverse("admin:index"))
        messages.info(self.request, link)
        return asked
