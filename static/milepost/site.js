// Small comforts. Every page works without them.
const phone = matchMedia("(max-width: 52rem)");

function fitRail() {
  for (const rail of document.querySelectorAll("[data-closed-on-phones]")) rail.open = !phone.matches;
}

function showFinders() {
  for (const box of document.querySelectorAll(".facet input")) box.hidden = false;
}

fitRail();
showFinders();
phone.addEventListener("change", fitRail);

const here = document.querySelector(".rail [aria-current]");
if (here && !phone.matches) {
  const rail = here.closest(".rail");
  rail.scrollTop = here.getBoundingClientRect().top - rail.getBoundingClientRect().top - rail.clientHeight / 2;
}

// Ticking a facet replaces the rail, so the same value is put back where it was, with the keyboard's focus.
let tickedAt = 0;
document.addEventListener("htmx:beforeRequest", (event) => {
  if (!event.detail.requestConfig.boosted) return;
  tickedAt = event.detail.elt.getBoundingClientRect().top - event.detail.elt.closest(".rail").getBoundingClientRect().top;
});
document.addEventListener("htmx:afterSwap", (event) => {
  showFinders();
  if (!event.detail.requestConfig.boosted) return;
  const label = event.detail.requestConfig.elt.querySelector(".label")?.textContent;
  const same = [...document.querySelectorAll(".tick .label")].find((other) => other.textContent === label);
  if (!same) return;
  const rail = same.closest(".rail");
  rail.scrollTop = same.parentElement.getBoundingClientRect().top - rail.getBoundingClientRect().top - tickedAt;
  same.parentElement.focus({ preventScroll: true });
});

for (const button of document.querySelectorAll("[data-copy]")) {
  const text = button.previousElementSibling;
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(text);
    // The clipboard's own interface exists only on https.
    await (navigator.clipboard?.writeText(text.textContent) ?? document.execCommand("copy"));
    button.textContent = "Copied";
  });
}

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

// A picture that has not been scrolled to would be printed blank.
if (document.querySelector(".whole-chapter")) for (const picture of document.images) picture.loading = "eager";

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const term of document.querySelectorAll(".term:is(:hover, :focus-within)")) {
    term.classList.add("dismissed");
    for (const leaving of ["mouseleave", "focusout"]) term.addEventListener(leaving, () => term.classList.remove("dismissed"), { once: true });
  }
});
