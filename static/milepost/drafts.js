// Keeps the chosen section in view in a long outline.
const chosen = document.querySelector(".outline [aria-current]");
const outline = chosen.closest(".outline");
outline.scrollTop = Number(sessionStorage.getItem(location.pathname));
const offset = chosen.getBoundingClientRect().top - outline.getBoundingClientRect().top;
if (offset < 0 || offset > outline.clientHeight - 30) outline.scrollTop += offset - outline.clientHeight / 2;
addEventListener("pagehide", () => sessionStorage.setItem(location.pathname, outline.scrollTop));
