// Adding and removing a form's rows. Without this, there is always one empty row, and emptying one removes it.
function showButtons() {
  for (const button of document.querySelectorAll("[data-add], [data-remove]")) button.hidden = false;
  for (const button of document.querySelectorAll("[data-without-scripts]")) button.hidden = true;
}

function addRow(kind) {
  const total = document.getElementById(`id_${kind}-TOTAL_FORMS`);
  const rows = document.getElementById(`${kind}-rows`);
  rows.insertAdjacentHTML("beforeend", document.getElementById(`${kind}-template`).innerHTML.replaceAll("__prefix__", total.value++));
  showButtons();
  rows.lastElementChild.querySelector("input").focus();
}

function removeRow(row) {
  const text = row.querySelector("input");
  text.value = "";
  row.hidden = true;
  text.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.add) addRow(target.dataset.add);
  if ("remove" in target.dataset) removeRow(target.closest("li, tr"));
});

// Enter in a label goes on to the next, so that several can be typed in a row.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".label-row .line input")) return;
  event.preventDefault();
  const next = event.target.closest("li").nextElementSibling;
  if (next && !next.hidden) next.querySelector("input").focus();
  else addRow("label");
});

// An earlier preview must not pass for that of the form as it is now.
for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, ({ detail }) => {
    if (detail.target.id !== "preview") return;
    detail.target.innerHTML = '<p class="note">The preview could not be loaded. Your next change tries again.</p>';
  });
}

showButtons();
