"""The charts of quality, for any kind of result."""

from collections.abc import Callable, Mapping, Sequence

from core.charts import Axis, Point, Series, line_chart
from tagging.quality.estimates import Round
from tagging.quality.statistics import Cut, Share

MOST_ROUNDS = 24

Link = Callable[[float], str]  # to the page that shows what a threshold would do


def _share(label: str) -> Axis:
    return Axis(label, 0, 1, "{:.0%}".format)


def over_time(name: str, shares: Sequence[tuple[Round, Share]]) -> str:
    """Samples stand at equal steps, as several may be of one day."""
    shares = shares[-MOST_ROUNDS:]
    days = {at: f"{judged.when:%b} {judged.when.day}, {judged.when:%y}" for at, (judged, _) in enumerate(shares)}
    names = [f"Sample {it.id}, {it.when:%Y-%m-%d}: {share.value:.0%} of {share.count:,}" for it, share in shares]
    values = [Point(at, share.value, name=names[at]) for at, (_, share) in enumerate(shares)]
    low, high = ([Point(at, share.interval[end]) for at, (_, share) in enumerate(shares)] for end in (0, 1))
    series = [Series(name, values), Series("At least", low, dots=False), Series("At most", high, dots=False)]
    across = Axis("Samples, by the day of drawing", format=lambda at: days.get(int(at), ""), whole=True)
    return line_chart(f"{name} over time", series, across, _share(name), ". ".join(names))


def precision_recall(cuts: Sequence[Cut], marks: Mapping[float, str], link: Link) -> str:
    """Of thresholds that give the same point, a marked one stands for all."""
    distinct = {(it.precision, it.recall): it for it in sorted(cuts, key=lambda it: it.threshold in marks)}
    points = [
        Point(it.recall.value, it.precision.value, marks.get(it.threshold, ""), link(it.threshold), _in_words(it))
        for it in sorted(distinct.values(), key=lambda it: it.threshold)
    ]
    return line_chart("Precision against recall", [Series("Thresholds", points)], _share("Recall"), _share("Precision"))


def by_threshold(cuts: Sequence[Cut], marks: Mapping[float, str], link: Link) -> str:
    precision = [
        Point(it.threshold, it.precision.value, marks.get(it.threshold, ""), link(it.threshold), _in_words(it))
        for it in cuts
    ]
    recall = [Point(it.threshold, it.recall.value, "", link(it.threshold), _in_words(it)) for it in cuts]
    series = [Series("Precision", precision), Series("Recall", recall)]
    return line_chart("Precision and recall by threshold", series, Axis("Threshold", 0, 1), _share("Share"))


def counts_by_threshold(name: str, counts: Mapping[float, int], marks: Mapping[float, str], link: Link) -> str:
    points = [
        Point(at, count, marks.get(at, ""), link(at), f"Threshold {at:.2f}: {count:,} {name.lower()}")
        for at, count in counts.items()
    ]
    return line_chart(
        f"{name} by threshold", [Series(name, points)], Axis("Threshold", 0, 1), Axis(name, 0, whole=True)
    )


def _in_words(cut: Cut) -> str:
    return f"Threshold {cut.threshold:.2f}: precision {cut.precision.value:.0%}, recall {cut.recall.value:.0%}"
