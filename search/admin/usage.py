"""The search report, best answers and test searches."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html_join

from core.admin import Deletion, ReadOnly, WithHistory, admin_page, signed_in
from core.errors import Refusal
from core.models import Job
from search.models.usage import BestAnswer, SearchCount, SearchTest
from search.usage import best_answers, test_searches
from search.usage.choices import SCORING_JOB
from search.usage.choosing import BestAnswerForm, ChoiceForm, SearchTestForm
from search.usage.keyed_sections import sections_for
from search.usage.report import LISTED, LISTS, search_report
from search.usage.scoreboard import scoreboard

PERIODS = {"1": "Today", "7": "7 days", "30": "30 days", "90": "90 days", "365": "A year"}
USUAL_PERIOD = "30"


@admin.register(SearchCount)
class ReportAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.changelist_view), name="search_searchcount_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        listing = request.GET["list"] if request.GET.get("list") in LISTS else "top"
        days = request.GET["days"] if request.GET.get("days") in PERIODS else USUAL_PERIOD
        return admin_page(
            self,
            request,
            "admin/usage/report.html",
            title="Search report",
            report=search_report(str(listing), int(str(days))),
            lists={name: title for name, (title, *_) in LISTS.items()},
            listing=listing,
            periods=PERIODS,
            days=days,
            listed=LISTED,
        )


class ChoiceAdmin(WithHistory):
    """For a query with chosen sections. One page both finds the sections and saves them."""

    choice_form: ClassVar[type[ChoiceForm]]
    chosen_heading: ClassVar[str]
    is_ordered: ClassVar[bool]
    existing: ClassVar[Callable[..., Any]]
    store: ClassVar[Callable[..., None]]
    remove: ClassVar[Callable[..., None]]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        query = request.GET.get("query", "")
        if request.method == "GET" and self.has_change_permission(request) and (found := self.existing(query)):
            return redirect(f"admin:search_{self.opts.model_name}_change", found.pk)
        return self._edit(request, self.model(query=query))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        allowed = self.has_change_permission if request.method == "POST" else self.has_view_permission
        if not allowed(request):
            raise PermissionDenied
        subject = self.get_object(request, object_id)
        if subject is None:
            raise Http404
        return self._edit(request, subject)

    def _edit(self, request: HttpRequest, subject: BestAnswer | SearchTest) -> HttpResponse:
        form = self.choice_form(request.POST or None, subject.query, subject.section_keys, request.user)
        if form.is_valid() and "save" in request.POST:
            try:
                self.store(subject, form.cleaned_data["query"], form.keys, signed_in(request))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
            else:
                messages.success(request, f"The {self.opts.verbose_name} “{subject}” is saved.")
                can_list = self.has_view_permission(request)
                return redirect(f"admin:search_{self.opts.model_name}_changelist" if can_list else "admin:index")
        return admin_page(
            self,
            request,
            "admin/usage/choose.html",
            title=f"{'Change' if subject.pk else 'Add'} a {self.opts.verbose_name}",
            subject=subject,
            form=form,
            chosen_heading=self.chosen_heading,
            is_ordered=self.is_ordered,
            can_save=not subject.pk or self.has_change_permission(request),
            can_delete=subject.pk and self.has_delete_permission(request),
            **form.options(),
        )

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        return [str(subject) for subject in objs], {str(self.opts.verbose_name_plural): len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: BestAnswer | SearchTest) -> None:
        self.remove(obj, signed_in(request))


@admin.register(BestAnswer)
class BestAnswerAdmin(ChoiceAdmin):
    choice_form, chosen_heading, is_ordered = BestAnswerForm, "Show these sections first", True
    existing = staticmethod(best_answers.answer_to)
    store = staticmethod(best_answers.save_best_answer)
    remove = staticmethod(best_answers.delete_best_answer)
    list_display = ["phrasings", "pinned_sections"]
    search_fields = ["query"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[BestAnswer]:
        return BestAnswer.objects.prefetch_related("sections")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing = super().get_changelist_instance(request)
        sections = sections_for({key for it in listing.result_list for key in it.section_keys}, request.user)
        for answer in listing.result_list:
            answer.shown = sections
        return listing

    def phrasings(self, answer: BestAnswer) -> str:
        return "; ".join(answer.phrasings)

    def pinned_sections(self, answer: Any) -> str:
        lines = (
            (f"{it} ({it.edition.manual}{'' if it.edition.is_in_force else ', no longer in force'})",)
            if (it := answer.shown.get(key))
            else ("A section that is no longer on the site",)
            for key in answer.section_keys
        )
        return format_html_join("", "<div>{}</div>", lines)


@admin.register(SearchTest)
class SearchTestAdmin(ChoiceAdmin):
    choice_form, chosen_heading, is_ordered = SearchTestForm, "It should find these sections", False
    existing = staticmethod(test_searches.existing_test)
    store = staticmethod(test_searches.save_test_search)
    remove = staticmethod(test_searches.delete_test_search)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return admin_page(
            self,
            request,
            "admin/usage/scoreboard.html",
            title="Test searches",
            board=scoreboard(request.user),
            job=Job.objects.filter(kind=SCORING_JOB).last(),
            deepest=test_searches.DEEPEST_RANK,
        )
