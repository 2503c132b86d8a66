"""The page of subject clusters."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import mark_safe

from core.admin import signed_in
from core.charts import Axis, Point, Series, line_chart
from core.errors import Refusal
from manuals.models import Section
from ontology import adopting
from ontology.admin.candidates import open_candidates, tabs
from ontology.admin.discovery_pages import (
    REPLACED,
    ManualsForm,
    Outcome,
    PlacementForm,
    answer,
    cleaned,
    discovery_page,
    outcome_of,
    sections_by_id,
)
from ontology.changes import needs_second_expert
from ontology.discovering import runs_for, start_clustering
from ontology.discovery.findings import MOST_CLUSTERS, ClusterSettings, Trial
from ontology.discovery.known import known_in
from ontology.models import Change, ConceptEdit
from ontology.models.discoveries import Cluster, Discovery
from ontology.revisions import current_graph
from ontology.terms import LONGEST_LABEL

MOST_FEATURES = 100_000
LOOSE = 0.1  # a cluster with a lower silhouette is little more like itself than like its neighbours


class SettingsForm(ManualsForm):
    clusters = forms.IntegerField(
        label="Number of clusters",
        required=False,
        min_value=2,
        max_value=MOST_CLUSTERS,
        help_text="Leave it empty for the suggested number.",
    )
    features = forms.IntegerField(
        label="Most terms to compare",
        min_value=10,
        max_value=MOST_FEATURES,
        help_text="The features of the model. The most widespread are kept.",
    )
    longest_phrase = forms.TypedChoiceField(
        label="Terms are", coerce=int, choices=[(1, "Single words"), (2, "Up to two words"), (3, "Up to three words")]
    )
    least_percent = forms.FloatField(label="Ignore terms in under (% of sections)", min_value=0, max_value=100)
    most_percent = forms.FloatField(label="Ignore terms in over (% of sections)", min_value=0, max_value=100)
    stop_words = forms.CharField(
        label="Words to ignore",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Such as your agency’s name, with commas between. “And”, “shall” and months are always ignored.",
    )

    def clean_stop_words(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, re.split(r"[,;\n]", self.cleaned_data["stop_words"]))))

    def clean(self) -> None:
        if self.cleaned_data.get("least_percent", -1) >= self.cleaned_data.get("most_percent", 101):
            self.add_error("most_percent", "This must be above the lower limit, or every term would be ignored.")


class TopicForm(PlacementForm):
    name = forms.CharField(max_length=LONGEST_LABEL)


@dataclass(frozen=True)
class Card:
    cluster: Cluster
    typical: list[Section]
    form: TopicForm
    outcome: Outcome | None

    @property
    def is_loose(self) -> bool:
        return self.cluster.silhouette < LOOSE


def clustering(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    runs = list(runs_for(request.user).filter(kind=Discovery.Kind.CLUSTERS))
    run = next((it for it in runs if pk in (None, it.pk)), None)
    if pk is not None and run is None:
        messages.warning(request, "That run is no longer kept.")
        return redirect("admin:latest_clustering")
    settings = run.cluster_settings if run else ClusterSettings()
    initial = {**asdict(settings), "stop_words": ", ".join(settings.stop_words), "manuals": run.manuals if run else []}
    form = SettingsForm(request, initial)
    if form.is_valid():
        values = dict(form.cleaned_data)
        job = start_clustering(values.pop("manuals"), ClusterSettings(**values), signed_in(request))
        return redirect("admin:job_progress", job.pk)
    return discovery_page(
        request,
        "clusters",
        tab="clusters",
        tabs=tabs(open_candidates(request)),
        form=form,
        run=run,
        other_runs=[it for it in runs if it != run],
        second_expert=needs_second_expert(),
        **(_results(request, run) if run else {}),
    )


def decide(request: HttpRequest, pk: int) -> HttpResponse:
    action, user = request.POST.get("action"), signed_in(request)
    try:
        if (cluster := Cluster.objects.filter(pk=pk, discovery__in=runs_for(user)).first()) is None:
            raise Refusal(REPLACED)
        if action in ("dismiss", "restore"):
            adopting.set_cluster_dismissed(cluster, action == "dismiss", user)
            return answer(request, _DISMISSED if action == "dismiss" else Outcome(""))
        form = TopicForm(request.POST)
        change = adopting.make_topic(cluster, " ".join(cleaned(form)["name"].split()), form.placement, user)
        return answer(request, outcome_of(change))
    except Refusal as refusal:
        return answer(request, Outcome(str(refusal), is_done=False))


_DISMISSED = Outcome("Dismissed.", can_restore=True)


def _results(request: HttpRequest, run: Discovery) -> dict[str, Any]:
    clusters, trials = list(run.clusters.select_related("change")), [Trial(*it) for it in run.trials]
    sections = sections_by_id(request, (pk for cluster in clusters for pk in cluster.typical))
    graph, shown = current_graph(), run.cluster_settings.clusters or run.suggested
    edited = ConceptEdit.objects.filter(change__in=run.clusters.values("change")).values_list("change", "iri")
    standing = {change for change, iri in edited if (term := graph.term(iri)) and term.rule}
    facet = next((name for name in graph.facets.values() if "topic" in name.casefold()), known_in(graph).usual_facet)
    cards = [
        Card(it, typical, TopicForm(auto_id=f"%s-{it.pk}", initial={"facet": facet}), _outcome(it, standing))
        for it in sorted(clusters, key=lambda cluster: cluster.dismissed)
        if (typical := [sections[pk] for pk in it.typical if pk in sections])
    ]
    return {"cards": cards, "trials": trials, "shown": shown, **_charts(trials, run.suggested, shown)}


def _outcome(cluster: Cluster, standing: set[int]) -> Outcome | None:
    """One whose change was declined or reverted is open again."""
    if cluster.change and (cluster.change.state == Change.State.PROPOSED or cluster.change.pk in standing):
        return outcome_of(cluster.change)
    return _DISMISSED if cluster.dismissed else None


def _charts(trials: list[Trial], suggested: int, shown: int) -> dict[str, str]:
    marks = {shown: f"Shown: {shown}", suggested: f"Suggested: {suggested}"}

    def chart(title: str, axis: Axis, values: list[float]) -> str:
        points = [Point(it.clusters, y, marks.get(it.clusters, "")) for it, y in zip(trials, values, strict=True)]
        across = Axis("Number of clusters", whole=True)
        return mark_safe(line_chart(title, [Series(title, points)], across, axis, "The table below has its values."))

    return {
        "elbow": chart("Elbow chart", Axis("Spread left (%)"), [it.spread for it in trials]),
        "silhouette": chart("Silhouette chart", Axis("Silhouette"), [it.silhouette for it in trials]),
    }
