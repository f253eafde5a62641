// The summary, its outline and its follow-ups. Choosing any of them shows its turns.
import { highlight } from "./chat.js";
import { $, fill, h } from "./dom.js";

let markdown = "";

export function clear() {
  markdown = "";
  for (const list of ["#overview", "#outline ol", "#follow-ups ul", "#copied"]) fill($(list), []);
  for (const part of ["#outline", "#follow-ups", "#export"]) $(part).hidden = true;
}

export function show(result) {
  clear();
  markdown = result.markdown;
  const hint = h("p.hint", {}, "A model wrote this. Choose a sentence to check it.");
  fill($("#overview"), [h("p.prose", {}, sentences(result.sentences)), hint]);
  if (result.chapters.length > 1) result.chapters.forEach(addChapter);
  fill($("#follow-ups ul"), result.follow_ups.map(followUp));
  $("#follow-ups").hidden = !result.follow_ups.length;
  $("#export").hidden = false;
}

export function addChapter({ first_turn: first, last_turn: last, sentences: own }) {
  const list = $("#outline ol");
  const turns = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const name = h("b", {}, `Chapter ${list.childElementCount + 1}`);
  const heading = pointer("span.chapter", turns, name, h("span.hint", {}, ` turns ${first} to ${last}`));
  list.append(h("li", {}, heading, h("p", {}, sentences(own))));
  $("#outline").hidden = false;
}

const sentences = (all) => all.flatMap(({ text, turns }) => [pointer("span.sentence", turns, text), " "]);

function followUp({ owner, text, turn }) {
  return h("li", {}, pointer("span.follow-up", [turn], h("b", {}, owner ?? "Anyone"), ` “${text}”`));
}

// A real button cannot wrap across the lines of a paragraph.
function pointer(kind, turns, ...children) {
  const element = h(`${kind}.pointer`, { role: "button", tabIndex: 0, ariaPressed: false }, ...children);
  element.onclick = () => {
    const chosen = $("#summary-pane [aria-pressed=true]");
    if (chosen) chosen.ariaPressed = false;
    element.ariaPressed = chosen !== element;
    highlight(chosen === element ? [] : turns);
  };
  element.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    element.click();
  };
  return element;
}

$("#copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(markdown);
    $("#copied").textContent = "Copied.";
  } catch {
    $("#copied").textContent = "The browser does not allow copying here. Download it.";
  }
};

$("#download").onclick = () => {
  const href = URL.createObjectURL(new Blob([markdown, "\n"], { type: "text/markdown" }));
  h("a", { href, download: "summary.md" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
};
