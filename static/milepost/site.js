// Small comforts. Every page works without them.
const phone = matchMedia("(max-width: 52rem)");

function fitRail() {
  for (const rail of document.querySelectorAll("[data-closed-on-phones]")) rail.open = !phone.matches;
}

fitRail();
phone.addEventListener("change", fitRail);

const here = document.querySelector(".rail [aria-current]");
if (here && !phone.matches) {
  const rail = here.closest(".rail");
  rail.scrollTop = here.getBoundingClientRect().top - rail.getBoundingClientRect().top - rail.clientHeight / 2;
}

// Ticking a facet replaces the rail, so the same value is put back where it was, with the keyboard's focus.
let tickedAt = 0;
document.addEventListener("htmx:beforeRequest", (event) => {
  tickedAt = event.detail.elt.getBoundingClientRect().top - event.detail.elt.closest(".rail").getBoundingClientRect().top;
});
document.addEventListener("htmx:afterSwap", (event) => {
  const label = event.detail.requestConfig.elt.querySelector(".label")?.textContent;
  const same = [...document.querySelectorAll(".tick .label")].find((other) => other.textContent === label);
  if (!same) return;
  const rail = same.closest(".rail");
  rail.scrollTop = same.parentElement.getBoundingClientRect().top - rail.getBoundingClientRect().top - tickedAt;
  same.parentElement.focus({ preventScroll: true });
});
