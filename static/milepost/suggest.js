// Suggestions under the search box, by ARIA's combobox pattern. The focus stays in the box throughout.
for (const box of document.querySelectorAll("#search-box input[name=q]")) {
  const PAUSE = 80; // milliseconds; a quick typist's next key comes sooner
  const list = element("div", { id: "suggestions", class: "suggestions", role: "listbox", "aria-label": "Suggestions", hidden: "" });
  const status = element("div", { class: "hidden", "aria-live": "polite" });
  const attributes = { role: "combobox", autocomplete: "off", "aria-autocomplete": "list", "aria-controls": list.id, "aria-expanded": "false" };
  for (const [name, value] of Object.entries(attributes)) box.setAttribute(name, value);
  box.form.append(list, status);

  let options = [];
  let active, timer, asking;

  function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  function activate(option) {
    active?.removeAttribute("aria-selected");
    active = option;
    if (!option) return box.removeAttribute("aria-activedescendant");
    option.setAttribute("aria-selected", "true");
    option.scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", option.id);
  }

  function show(groups) {
    activate();
    options = [];
    list.replaceChildren(...groups.map(group));
    list.hidden = !options.length;
    box.setAttribute("aria-expanded", String(!list.hidden));
    status.textContent = list.hidden ? "" : `${options.length} suggestion${options.length > 1 ? "s" : ""}`;
  }

  function group({ name, suggestions }) {
    const heading = element("div", { class: "heading", "aria-hidden": "true" }, name);
    return element("div", { role: "group", "aria-label": name }, heading, ...suggestions.map(option));
  }

  function option({ label, detail, url }) {
    const attributes = { id: `suggestion-${options.length}`, role: "option", href: url, tabindex: "-1" };
    options.push(element("a", attributes, element("span", {}, label), " ", element("small", {}, detail)));
    return options.at(-1);
  }

  // An answer to what was typed before must neither arrive nor be chosen.
  function forget() {
    clearTimeout(timer);
    asking?.abort();
    options = [];
    activate();
  }

  function close() {
    forget();
    show([]);
  }

  async function ask() {
    forget();
    const { signal } = (asking = new AbortController());
    try {
      const response = await fetch(`${box.dataset.suggestions}?${new URLSearchParams({ q: box.value })}`, { signal });
      const { groups } = await response.json();
      if (!signal.aborted) show(groups);
    } catch {
      if (!signal.aborted) show([]); // the box still searches
    }
  }

  box.addEventListener("input", () => {
    if (!box.value.trim()) return close();
    forget();
    timer = setTimeout(ask, PAUSE);
  });

  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const stops = [undefined, ...options]; // past either end is the box itself
      if (list.hidden) ask();
      else activate(stops.at((stops.indexOf(active) + step) % stops.length));
    } else if (event.key === "Enter" && active) active.click();
    else if (event.key === "Escape" && !list.hidden) close();
    else {
      if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) activate();
      return;
    }
    event.preventDefault();
  });

  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would lose the focus first
  list.addEventListener("click", () => setTimeout(close));
  box.addEventListener("blur", close);
  box.form.addEventListener("submit", close);
}
