from haystack import indexes

from benchmarks.baseline.models import Section


class SectionIndex(indexes.SearchIndex, indexes.Indexable):  # type: ignore[misc]
    text = indexes.CharField(document=True, model_attr="text")
    url = indexes.CharField(model_attr="url", indexed=False)
    number = indexes.CharField(model_attr="number", indexed=False)
    title = indexes.CharField(model_attr="title")
    place = indexes.CharField(model_attr="place", indexed=False)
    manual = indexes.CharField(model_attr="manual")
    concepts = indexes.MultiValueField(model_attr="concepts")
    discipline = indexes.MultiValueField(model_attr="discipline")
    element = indexes.MultiValueField(model_attr="element")
    material = indexes.MultiValueField(model_attr="material")
    phase = indexes.MultiValueField(model_attr="phase")

    def get_model(self) -> type[Section]:
        return Section
