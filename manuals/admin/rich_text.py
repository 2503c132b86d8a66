from typing import Any

from django import forms


class RichText(forms.Textarea):
    """Edits the HTML itself, in the browser's own editor, so tables, pictures and markers come back as they were.

    What it sends must still be sanitised.
    """

    class Media:
        css = {"all": ["milepost/prose.css", "milepost/rich-text.css"]}
        js = ["milepost/rich-text.js"]

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({**(attrs or {}), "data-rich-text": True, "rows": 18, "class": "vLargeTextField"})
