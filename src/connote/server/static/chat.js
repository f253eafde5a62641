// The turns, with their guesses and chapter marks. Turns count from 0, as in the Markdown.
import { $, $$, coloured, fill, h } from "./dom.js";

const list = $("#turns");
let shown = [];
let draft = null;

export const speakersOf = (turns) => [...new Set(turns.map((turn) => turn.speaker).filter(Boolean))];

export function showTurns(turns) {
  shown = turns;
  const places = new Map(speakersOf(turns).map((name, at) => [name, at]));
  fill(list, turns.map((turn, index) => coloured(row(turn, index), places.get(turn.speaker) ?? 0)));
  list.classList.remove("has-guesses");
  $("#legend").textContent = "";
}

function row({ speaker, text, time }, index) {
  const head = h(
    "div.who",
    {},
    h("b.speaker", { dir: "auto" }, speaker),
    time && h("span.hint", {}, time.replace(/^([\d-]{10})T(\d\d:\d\d).*/, "$1 $2")),
  );
  const said = h("div.said", {}, head, h("p.text", { dir: "auto" }, text));
  return h("li.turn", {}, h("span.number", {}, String(index)), said, h("div.guesses"));
}

export function annotate({ commonsense, chapters }) {
  const rows = [...list.children];
  for (const { turn, text } of commonsense) {
    $(".guesses", rows[turn]).append(h("p.guess", {}, h("span.tag", {}, "Guess"), " ", text));
  }
  if (chapters.length > 1) {
    chapters.forEach(({ first_turn: first }, at) => {
      rows[first].prepend(h("h3.eyebrow.chapter-mark", {}, `Chapter ${at + 1}`));
    });
  }
  list.classList.toggle("has-guesses", commonsense.length > 0);
  $("#legend").textContent = commonsense.length
    ? "Left unsaid: guesses, which can be wrong"
    : "No guesses to show";
}

export function highlight(turns) {
  const chosen = new Set(turns);
  [...list.children].forEach((item, index) => {
    item.ariaCurrent = chosen.has(index) ? "true" : null;
  });
  const isStacked = getComputedStyle(list).overflowY === "visible";
  $("[aria-current]", list)?.scrollIntoView({ block: isStacked || turns.length > 3 ? "start" : "center" });
}

/** Typing changes `turns` in place. With null, the turns go back to how they were. */
export function edit(turns) {
  if (!turns && !draft) return;
  draft = turns;
  [...list.children].forEach((item, index) => {
    if (index >= shown.length) return item.remove();
    makeEditable(item, index);
    $(".speaker", item).textContent = shown[index].speaker;
    $(".text", item).textContent = shown[index].text;
  });
  if (draft) $("#editor").scrollIntoView({ block: "nearest" });
}

export function addTurn() {
  const index = draft.push({ speaker: null, text: "", time: null }) - 1;
  const item = list.appendChild(coloured(row(draft[index], index), 0));
  makeEditable(item, index);
  $(".speaker", item).focus();
}

function makeEditable(item, index) {
  for (const field of $$(".speaker, .text", item)) {
    const key = field.className;
    Object.assign(field, {
      contentEditable: draft ? "plaintext-only" : "inherit",
      spellcheck: false,
      role: draft && "textbox",
      ariaLabel: draft && `Turn ${index} ${key}`,
      oninput: () => (draft[index][key] = field.innerText.trim()),
    });
  }
}

$("#to-summary").onclick = () => ($("#summary-pane [aria-pressed=true]") ?? $("#summary-title")).focus();
