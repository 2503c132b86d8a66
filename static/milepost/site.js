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

// Ticking a facet replaces the rail, so the keyboard's focus is put back on the same value.
document.addEventListener("htmx:afterSwap", (event) => {
  const label = event.detail.requestConfig.elt.querySelector(".label")?.textContent;
  const same = [...document.querySelectorAll(".tick .label")].find((other) => other.textContent === label);
  same?.parentElement.focus({ preventScroll: true });
});
