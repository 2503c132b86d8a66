// A rich-text editor for each textarea[data-rich-text]. The server sanitises whatever it sends.
function cellAtCaret(editor) {
  const node = getSelection().anchorNode;
  const cell = (node?.closest ? node : node?.parentElement)?.closest("td, th");
  return cell && editor.contains(cell) ? cell : null;
}

function emptyLike(cell) {
  const copy = cell.cloneNode();
  copy.removeAttribute("rowspan");
  copy.append(document.createElement("br"));
  return copy;
}

const command = (name, value) => () => document.execCommand(name, false, value);
const inTable = (change) => (editor) => {
  const cell = cellAtCaret(editor);
  if (!cell) return alert("Put the cursor in a table first.");
  change(cell, cell.parentElement, cell.closest("table"));
};
// With merged cells, "the same column" is no longer the same place in each row, and a value could land under another heading.
const inPlainTable = (change) => inTable((cell, row, table) => {
  if (table.querySelector("[rowspan], [colspan]")) return alert("This table has merged cells. Change its shape in the HTML.");
  change(cell, row, table);
});

const TOOLS = [
  ["B", "Bold", command("bold")],
  ["I", "Italic", command("italic")],
  ["x²", "Superscript", command("superscript")],
  ["x₂", "Subscript", command("subscript")],
  ["• List", "Bulleted list", command("insertUnorderedList")],
  ["1. List", "Numbered list", command("insertOrderedList")],
  ["Link", "Link", () => { const url = prompt("Address"); if (url) command("createLink", url)(); }],
  ["Table", "New table", command("insertHTML", `<table><tbody><tr>${"<th><br></th>".repeat(3)}</tr>${`<tr>${"<td><br></td>".repeat(3)}</tr>`.repeat(2)}</tbody></table><p><br></p>`)],
  ["+ Row", "Add a row below", inPlainTable((cell, row) => { const added = row.cloneNode(); added.append(...[...row.cells].map(emptyLike)); row.after(added); })],
  ["− Row", "Delete this row", inPlainTable((cell, row) => row.remove())],
  ["+ Column", "Add a column after", inPlainTable(({ cellIndex }, row, table) => [...table.rows].forEach(({ cells }) => cells[cellIndex]?.after(emptyLike(cells[cellIndex]))))],
  ["− Column", "Delete this column", inPlainTable(({ cellIndex }, row, table) => [...table.rows].forEach(({ cells }) => cells[cellIndex]?.remove()))],
];

function enhance(textarea) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const [frame, toolbar] = [make("div", { className: "rich-text" }), make("div", { role: "toolbar", ariaLabel: "Formatting" })];
  const editor = make("div", { className: "prose", contentEditable: true, role: "textbox", ariaMultiLine: true, ariaLabel: textarea.labels[0]?.textContent.replace(":", "") });
  const load = () => { editor.innerHTML = textarea.value || "<p><br></p>"; };
  const store = () => { textarea.value = editor.innerHTML; };

  for (const [text, title, act] of TOOLS) {
    const button = make("button", { type: "button", textContent: text, title, onclick: () => { editor.focus(); act(editor); store(); } });
    button.addEventListener("mousedown", (event) => event.preventDefault()); // or the selection would be lost
    toolbar.append(button);
  }
  const source = make("button", { type: "button", textContent: "HTML", ariaPressed: false });
  source.onclick = () => {
    if (editor.hidden) load();
    [editor.hidden, textarea.hidden] = [!editor.hidden, editor.hidden];
    source.ariaPressed = editor.hidden;
  };
  toolbar.append(source);
  editor.addEventListener("input", store);
  textarea.replaceWith(frame);
  textarea.hidden = true;
  frame.append(toolbar, editor, textarea);
  load();
}

addEventListener("DOMContentLoaded", () => {
  document.execCommand("defaultParagraphSeparator", false, "p");
  document.querySelectorAll("textarea[data-rich-text]").forEach(enhance);
});
