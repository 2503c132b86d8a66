"""Signing in and out, and passwords."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import path, reverse, reverse_lazy
from django.utils.html import format_html

from core.admin import signed_in
from ontology.facets import owned_by
from portal.access import throttling
from portal.access.middleware import refused
from portal.access.roles import has_tools
from portal.branding import current_branding


class Throttling:
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().post(request, *args, **kwargs)  # type: ignore[misc, no-any-return]
        except throttling.Throttled as refusal:
            response = refused(request, str(refusal), 429)
            response["Retry-After"] = 60 * throttling.MINUTES
            return response


class SignIn(Throttling, views.LoginView):
    """It leads those who have tools to them, unless they came from a page that they were reading."""

    template_name = "account/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        offers = {"provider": settings.OIDC_URL and settings.OIDC_NAME, "can_reset": settings.SENDS_EMAIL}
        return super().get_context_data(**context, **offers)

    def get_success_url(self) -> str:
        user, asked, tools = signed_in(self.request), self.get_redirect_url(), reverse("admin:index")
        is_owner = bool(owned_by(user))
        if not asked or (is_owner and asked == reverse("home")):
            return tools if has_tools(user) else reverse("account")
        if is_owner and not asked.startswith(tools):
            link = format_html('<a href="{}">See the review queue and figures of your facets</a>', tools)
            messages.info(self.request, link)
        return asked


class ChangePassword(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "account/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."


class AskForReset(Throttling, views.PasswordResetView):
    template_name = "account/reset.html"
    email_template_name = "account/reset_email.txt"
    subject_template_name = "account/reset_subject.txt"

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        if not settings.SENDS_EMAIL:
            raise Http404
        super().setup(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        throttling.knock(throttling.limits_on("reset", form.cleaned_data["email"], self.request))
        form.save(
            subject_template_name=self.subject_template_name,
            email_template_name=self.email_template_name,
            domain_override=settings.PUBLIC_URL.netloc if settings.HAS_URL else self.request.get_host(),
            use_https=settings.IS_HTTPS,
            extra_email_context={"site_name": current_branding().site.name},
        )
        messages.success(self.request, "If an account has that address, a link to set its password is on its way.")
        return redirect("sign_in")


class SetPassword(SuccessMessageMixin, views.PasswordResetConfirmView):  # type: ignore[type-arg]
    template_name = "account/password.html"
    success_url = reverse_lazy("sign_in")
    success_message = "Your password is set. Sign in with it."


@login_not_required
def sign_out(request: HttpRequest) -> HttpResponseBase:
    return views.LogoutView.as_view(next_page="home")(request)


urlpatterns = [
    path("account/sign-in/", SignIn.as_view(), name="sign_in"),
    path("account/sign-out/", sign_out, name="sign_out"),
    path("account/password/", ChangePassword.as_view(), name="change_password"),
    path("account/reset/", AskForReset.as_view(), name="ask_for_reset"),
    path("account/reset/<uidb64>/<token>/", SetPassword.as_view(), name="set_password"),
]
