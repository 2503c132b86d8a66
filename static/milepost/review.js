// Answers by key. The next question is in the page already, and answers go to the server in turn behind it.
const form = document.querySelector("#asking");
const [deck, questions, warnings, useKeys] = ["deck", "questions", "warnings", "use-keys"].map((id) => document.getElementById(id));
const button = (value) => form.querySelector(`[name=answer][value=${value}]`);
const unsent = []; // each has an answer, and its question unless it is an undo
const isRewinding = () => unsent.some(({ question }) => !question);

function show() {
  [...questions.children].forEach((question, at) => (question.hidden = question.disabled = at > 0));
  for (const it of form.querySelectorAll(".answers button")) it.disabled = !questions.children.length;
  button("undo").disabled = !unsent.length && !deck.hasAttribute("data-may-undo");
  document.getElementById("end").hidden = questions.children.length + unsent.length > 0;
  form.setAttribute("aria-busy", unsent.length > 0);
}

function take(fresh, isRewound) {
  for (const id of ["left", "said", "end"]) document.getElementById(id).replaceChildren(...fresh.querySelector(`#${id}`).childNodes);
  warnings.append(...fresh.querySelector("#warnings").children);
  deck.toggleAttribute("data-may-undo", fresh.hasAttribute("data-may-undo"));
  // The question that is being read stays, whatever has happened to it.
  const kept = isRewound ? null : questions.firstElementChild;
  const known = new Set([kept, ...unsent.map(({ question }) => question)].map((it) => it?.dataset.id));
  for (const question of [...questions.children]) if (question !== kept) question.remove();
  questions.append(...[...fresh.querySelectorAll(".question")].filter((it) => !known.has(it.dataset.id)));
}

async function post({ answer, question }) {
  const body = new URLSearchParams({ answer, question: question?.dataset.id ?? "", csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
  const response = await fetch(location.href, { method: "POST", body, headers: { "X-Requested-With": "fetch" }, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html").getElementById("deck");
}

async function send() {
  while (unsent.length) {
    try {
      const fresh = await post(unsent[0]);
      take(fresh, !unsent.shift().question);
    } catch {
      const lost = unsent.splice(0);
      questions.prepend(...lost.flatMap(({ question }) => question ?? []));
      const what = lost.length > 1 ? `Your last ${lost.length} answers were` : "Your last answer was";
      const textContent = `${what} not saved. Try again, or reload the page if you have been signed out.`;
      warnings.append(Object.assign(document.createElement("p"), { className: "note", textContent }));
    }
    show();
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const answer = event.submitter.value;
  const rewinds = ["undo", "unskip"].includes(answer);
  if (!rewinds && isRewinding()) return; // the question on show is about to give way
  const question = rewinds ? null : questions.removeChild(questions.firstElementChild);
  warnings.replaceChildren();
  if (unsent.push({ answer, question }) === 1) send();
  show();
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select, .select2");
  if (!useKeys.checked || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  [...form.querySelectorAll("[aria-keyshortcuts]")].find((it) => it.getAttribute("aria-keyshortcuts") === event.key.toLowerCase())?.click();
});

window.addEventListener("beforeunload", (event) => unsent.length && event.preventDefault());
useKeys.parentElement.hidden = false;
