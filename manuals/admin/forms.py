from typing import Any

from django import forms

from core.limiting import AccessForm
from core.visibility import Access
from manuals.archives import SUFFIXES
from manuals.models import LONGEST_TITLE, Edition, Manual


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManualFilesField(forms.FileField):
    def __init__(self, **kwargs: Any) -> None:
        widget = SeveralFilesInput({"accept": ",".join(SUFFIXES)})
        super().__init__(label="Files", widget=widget, allow_empty_file=True, **kwargs)

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or [None]]


class NewManualForm(AccessForm):
    uploads = ManualFilesField(
        help_text="PDF, Word, HTML or Markdown. Choose several files, or a zip, if each is a chapter of one manual."
    )
    title = forms.CharField(
        max_length=LONGEST_TITLE,
        required=False,
        widget=forms.TextInput({"class": "vTextField"}),
        help_text="Leave this empty to take the title from the cover.",
    )
    edition = forms.CharField(max_length=100, required=False, help_text="Optional: “2024” or “Fourth edition”.")
    field_order = ["uploads", "title", "edition"]

    def clean_title(self) -> str:
        title = " ".join(self.cleaned_data["title"].split())
        if Manual.objects.filter(title__iexact=title).exists():
            raise forms.ValidationError("There is a manual of this title. Open it to add chapters or a new edition.")
        return title


class MoreFilesForm(forms.Form):
    uploads = ManualFilesField(
        help_text="A chapter replaces the one with its number or title. The other chapters stay."
    )
    edition = forms.CharField(
        label="New edition",
        max_length=100,
        required=False,
        help_text="Give a name only if these files are a whole new edition, and not chapters for the present one.",
    )


class ManualForm(AccessForm, forms.ModelForm):  # type: ignore[type-arg]
    """A manual, with the year of its latest edition."""

    year = Edition._meta.get_field("year").formfield(min_value=1800, max_value=2200)

    class Meta:
        model = Manual
        fields = ["title", "short_names", "publisher", "authority"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.edition: Edition = self.instance.latest_edition or self.instance.editions.first()
        self.initial.update(year=self.edition.year)
        self.start_from(Access.of(self.instance.readership))


class EditionDetailsForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Edition
        fields = ["name", "number", "effective", "year"]
        widgets = {"effective": forms.DateInput({"type": "date"}, "%Y-%m-%d")}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name and self.instance.manual.published_editions.filter(name__iexact=name).exclude(pk=self.instance.pk):
            raise forms.ValidationError("Another edition of this manual has this name.")
        return name
