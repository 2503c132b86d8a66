"""Subjects, as K-Means finds them among the tf-idf vectors of sections."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import pairwise_distances, silhouette_samples
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from core.errors import Refusal
from core.text.words import stems
from ontology.discovery.features import Features, features_of
from ontology.discovery.findings import ClusterSettings, Progress, Source, Subject, Subjects, Trial, part_of, unreported
from ontology.discovery.starting_rules import starting_rule
from ontology.discovery.tokens import Numbers, Tokens, sample_of

Vectors = NDArray[np.floating]

FEWEST_WORDS = 15  # a shorter section says too little to have a subject
FEWEST_SECTIONS = 10
SECTIONS_FOR_A_CLUSTER = 3  # on average, at the least
SILHOUETTE_SAMPLE = 3000  # it needs the distance between each two
DIMENSIONS = 100  # among thousands of features, nearly all sections are equally far apart
NUMBERS_TRIED = (*range(2, 13), 14, 16, 18, 20, 24, 28, 32, 36, 40)
# Among real manuals the silhouette creeps up without end, so each further cluster must add this share of the best.
WORTHWHILE_GAIN = 0.01
STARTS = 3  # of K-Means, which keeps the best
TOP_TERMS = 15


def find_subjects(content: Sequence[Source], settings: ClusterSettings, progress: Progress = unreported) -> Subjects:
    """The same sections and settings always give the same clusters."""
    eligible = [source for source in content if len(source.text.split(maxsplit=FEWEST_WORDS)) >= FEWEST_WORDS]
    _check_enough(len(eligible), settings)
    sample = sample_of(eligible)
    features = features_of(Tokens(sample, part_of(progress, 0, 0.2)), settings)
    _check_enough(len(features.sections), settings)
    # More threads gain little at this size, and would take the cores from those who are searching.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        progress(0.25, "Weighing the terms")
        space = _Space(features)
        numbers = {it for it in NUMBERS_TRIED if it * SECTIONS_FOR_A_CLUSTER <= len(features.sections)}
        trials = space.try_numbers(sorted(numbers | {settings.clusters or 2}), part_of(progress, 0.3, 0.85))
        suggested = suggested_number([it for it in trials if it.clusters in numbers])
        labels = space.labels[settings.clusters or suggested]
        subjects = space.subjects(labels, part_of(progress, 0.85, 1))
    left_out = {
        "too short to have a subject": len(content) - len(eligible) + len(sample) - len(features.sections),
        "not in the random sample": len(eligible) - len(sample),
    }
    return Subjects(subjects, trials, suggested, len(features.names), left_out)


def suggested_number(trials: Sequence[Trial]) -> int:
    """Where the silhouette peaks or levels off."""
    price = WORTHWHILE_GAIN * max(abs(it.silhouette) for it in trials)
    return max(trials, key=lambda it: it.silhouette - price * it.clusters).clusters


def _check_enough(sections: int, settings: ClusterSettings) -> None:
    if sections < FEWEST_SECTIONS:
        raise Refusal(
            f"Clustering needs {FEWEST_SECTIONS} sections with enough text, and these manuals and settings give "
            f"{sections}. Choose more manuals, or leave out fewer terms."
        )
    if (settings.clusters or 0) > (most := sections // SECTIONS_FOR_A_CLUSTER):
        raise Refusal(f"{sections:,} sections are too few for {settings.clusters} clusters. Ask for {most} at most.")


class _Space:
    def __init__(self, features: Features) -> None:
        self.features = features
        self.weights = TfidfTransformer(sublinear_tf=True).fit_transform(features.counts)
        sections, terms = self.weights.shape
        reduction = TruncatedSVD(min(DIMENSIONS, max(2, sections // 4), terms - 1), random_state=0)
        with np.errstate(invalid="ignore", divide="ignore"):
            self.vectors: Vectors = normalize(reduction.fit_transform(self.weights)).astype(np.float32)
        self.labels: dict[int, Numbers] = {}
        self._sample = np.random.default_rng(0).permutation(sections)[:SILHOUETTE_SAMPLE]
        self._distances = pairwise_distances(self.vectors[self._sample], metric="cosine")
        self._spread = float(self.vectors.var(axis=0).sum()) * sections
        if self._distances.max() < 1e-4:
            raise Refusal("These sections all use the same terms, so they have no subjects to tell apart.")

    def try_numbers(self, numbers: list[int], progress: Progress) -> list[Trial]:
        trials = []
        for at, number in enumerate(numbers):
            progress(sum(numbers[:at]) / sum(numbers), f"Trying {number} clusters")
            model = KMeans(number, n_init=STARTS, max_iter=60, random_state=0).fit(self.vectors)
            self.labels[number] = model.labels_
            silhouette = float(self._silhouettes(model.labels_).mean())
            trials.append(Trial(number, round(100 * float(model.inertia_) / self._spread, 1), round(silhouette, 3)))
        return trials

    def subjects(self, labels: Numbers, progress: Progress) -> list[Subject]:
        silhouettes, overall = self._silhouettes(labels), np.asarray(self.weights.mean(axis=0)).ravel()
        subjects, clusters = [], np.unique(labels)
        for at, cluster in enumerate(clusters):
            progress(at / len(clusters), "Writing a rule for each cluster")
            inside = labels == cluster
            centre = np.asarray(self.weights[inside].mean(axis=0)).ravel()
            telling = np.argsort(overall - centre, kind="stable")[: np.count_nonzero(centre > overall)]
            closeness = self.weights[inside] @ centre
            sampled = silhouettes[inside[self._sample]]
            subject = Subject(
                members=self.features.sections[inside][np.argsort(-closeness, kind="stable")].tolist(),
                terms=_unlike(self.features.names[it] for it in telling),
                silhouette=float(sampled.mean()) if len(sampled) else 0,
                start=starting_rule(self.features, telling, inside),
            )
            subjects.append(subject)
        return sorted(subjects, key=lambda it: -len(it.members))

    def _silhouettes(self, labels: Numbers) -> Vectors:
        if len(np.unique(labels[self._sample])) < 2:
            return np.zeros(len(self._sample))
        return np.asarray(silhouette_samples(self._distances, labels[self._sample], metric="precomputed"))


def _unlike(terms: Iterable[str]) -> list[str]:
    """The first few, with only one of "inspect" and "inspection"."""
    chosen: dict[tuple[str, ...], str] = {}
    for term in terms:
        chosen.setdefault(stems(term), term)
        if len(chosen) == TOP_TERMS:
            break
    return list(chosen.values())
