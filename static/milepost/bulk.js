// The tree of tick boxes. A box takes its subsections with it, and only the places where the ticks turn are sent.
function startTree(form) {
  const boxes = [...form.querySelectorAll(".ticks input[name=tick]")];
  const rows = new Map(boxes.map((box) => [box.closest("li"), box]));
  const rowOf = new Map([...rows].map(([row, box]) => [box, row]));
  const parentOf = new Map([...rows].map(([row, box]) => [box, rows.get(row.parentElement.closest("li"))]));
  const turns = () => boxes.filter((box) => box.checked !== Boolean(parentOf.get(box)?.checked));
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  let last = null;

  function show() {
    const turning = new Set(turns()), partly = new Set();
    for (const box of turning) for (let above = parentOf.get(box); above; above = parentOf.get(above)) partly.add(above);
    for (const [row, box] of rows) {
      row.classList.toggle("left-out", turning.has(box) && !box.checked);
      row.classList.toggle("partly", partly.has(box));
    }
    const ticked = boxes.filter((box) => box.checked).length, left = [...turning].filter((box) => !box.checked).length;
    form.querySelector("#tally").textContent = `${counted(ticked, "section")} ticked${left ? `, with ${counted(left, "exception")}` : ""}.`;
  }

  function tick(box, checked) {
    for (const below of rowOf.get(box).querySelectorAll("input")) below.checked = checked;
  }

  for (const box of boxes) {
    box.checked = !("unticked" in box.dataset) && (box.defaultChecked || Boolean(parentOf.get(box)?.checked));
    box.removeAttribute("name");
  }
  form.addEventListener("click", ({ target, shiftKey }) => {
    if (target.dataset.all) {
      for (const box of boxes) box.checked = target.dataset.all === "tick";
    } else if (rowOf.has(target)) {
      const ends = [target, shiftKey && last ? last : target].map((box) => boxes.indexOf(box)).sort((a, b) => a - b);
      const checked = target.checked;
      for (const box of boxes.slice(ends[0], ends[1] + 1)) if (box.checkVisibility()) tick(box, checked);
      last = target;
    } else return;
    show();
  });
  form.addEventListener("formdata", ({ formData }) => {
    for (const box of turns()) formData.append(box.checked ? "tick" : "untick", box.value);
  });

  const find = form.querySelector("#tree-find");
  find.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  find.addEventListener("input", () => {
    const sought = find.value.trim().toLowerCase(), kept = new Set(), leading = new Set();
    for (const box of sought.length > 1 ? boxes : []) {
      const isFound = box.parentElement.textContent.toLowerCase().includes(sought);
      if (isFound || kept.has(parentOf.get(box))) kept.add(box);
      if (isFound) for (let above = parentOf.get(box); above; above = parentOf.get(above)) leading.add(above);
    }
    for (const [row, box] of rows) row.hidden = sought.length > 1 && !kept.has(box) && !leading.has(box);
    for (const box of leading) rowOf.get(box).querySelector("details").open = true;
    for (const button of form.querySelectorAll("[data-all]")) button.disabled = sought.length > 1;
  });

  form.querySelector("#tree-tools").hidden = false;
  show();
  boxes.find((box) => box.checked)?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("DOMContentLoaded", () => {
  const tree = document.querySelector("#ticking"), references = document.querySelector("#references");
  if (tree) startTree(tree);
  // The form has several buttons, and Enter would always press the first.
  references?.addEventListener("keydown", (event) => {
    const button = { facet: "create", name: "apply" }[event.target.name];
    if (event.key !== "Enter" || !button) return;
    event.preventDefault();
    references.requestSubmit(references.elements[button]);
  });
});
