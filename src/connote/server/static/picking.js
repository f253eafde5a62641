// Two words of the conversation, picked by pointer or typed, go to the Explain view.
import { $, $$, fill, h, onSubmit } from "./dom.js";
import { explainWithin } from "./explain.js";

const MOST_SUGGESTED = 1000;
const form = $("#picker");
const fields = $$("input", form);
const segmenter = new Intl.Segmenter("en", { granularity: "word" });
let corpus = null;
let picks = [];

export function startPicking(turns, title) {
  corpus = { title, passages: turns.map((turn) => turn.text) };
  const words = new Set(corpus.passages.join(" ").toLowerCase().match(/\p{L}{3,}/gu));
  fill($("#words"), [...words].slice(0, MOST_SUGGESTED).sort().map((value) => h("option", { value })));
  form.hidden = false;
  fields[0].focus();
}

export function stopPicking() {
  corpus = null;
  form.hidden = true;
  fill($("#words"), []);
  showPicks([]);
}

function showPicks(ranges) {
  picks = ranges;
  fields.forEach((field, at) => (field.value = picks[at]?.toString() ?? ""));
  CSS.highlights?.set("picked", new Highlight(...picks));
}

/** Found from the caret's place, so that a long chat needs no element for each word. */
function wordAt(x, y) {
  const caret = document.caretPositionFromPoint?.(x, y) ?? document.caretRangeFromPoint?.(x, y);
  const node = caret?.offsetNode ?? caret?.startContainer;
  if (!(node instanceof Text) || !node.parentElement.matches(".text")) return null;
  const offset = caret.offset ?? caret.startOffset;
  const segments = segmenter.segment(node.data);
  const word = [offset, offset - 1].map((at) => segments.containing(at)).find((one) => one?.isWordLike);
  if (!word) return null;
  const range = new Range();
  range.setStart(node, word.index);
  range.setEnd(node, word.index + word.segment.length);
  return range;
}

$("#turns").addEventListener("click", (event) => {
  const word = corpus && wordAt(event.clientX, event.clientY);
  if (!word) return;
  const [first, second] = fields.map((field) => field.value);
  if (!first || second) return showPicks([word]);
  showPicks([...picks, word]);
  [fields[0].value, fields[1].value] = [first, word.toString()];
  $("button", form).focus({ preventScroll: true });
});

onSubmit(form, () => explainWithin(corpus, fields.map((field) => field.value)));
