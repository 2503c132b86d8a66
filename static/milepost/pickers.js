// Turns the lists of ontology/admin/pickers.py into boxes that look up what is typed.
function startPickers(within) {
  for (const list of within.querySelectorAll("select[data-picker]:not(.select2-hidden-accessible)")) {
    if (list.closest("details:not([open])")) continue;
    const picker = django.jQuery(list).select2({
      ajax: { url: list.dataset.picker, delay: 120 },
      theme: "admin-autocomplete",
      placeholder: "Type to find…",
      allowClear: !list.multiple,
      width: "100%",
    });
    const name = list.getAttribute("aria-label") ?? list.labels[0]?.textContent ?? "Find";
    for (const part of list.nextElementSibling.querySelectorAll("[role=combobox], [role=textbox], input")) {
      part.removeAttribute("aria-labelledby");
      part.setAttribute("aria-label", name);
    }
    picker.on("change", () => list.dispatchEvent(new Event("input", { bubbles: true })));
  }
}

document.addEventListener("DOMContentLoaded", () => startPickers(document));
document.addEventListener("toggle", (event) => startPickers(event.target), true);
document.addEventListener("htmx:afterSettle", () => startPickers(document));
