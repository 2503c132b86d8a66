"""Where people make and revoke their API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.admin import signed_in
from core.errors import Refusal
from portal.access.tokens import LIFETIMES, create_token, revoke_token
from portal.models import Token


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)
    days = forms.TypedChoiceField(label="It lasts", choices=LIFETIMES.items(), coerce=int, initial=90)


@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    user, form, secret = signed_in(request), TokenForm(request.POST or None), ""
    if form.is_valid():
        try:
            secret, form = create_token(user, form.cleaned_data["name"], form.cleaned_data["days"], user), TokenForm()
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(
        request, "account/tokens.html", {"form": form, "secret": secret, "tokens": Token.objects.filter(user=user)}
    )


@require_POST
@login_required
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(Token, user=request.user, pk=pk), signed_in(request))
    messages.success(request, "The token is revoked.")
    return redirect("tokens")


urlpatterns = [
    path("account/tokens/", tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", revoke, name="revoke_token"),
]
