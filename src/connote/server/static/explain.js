import { Activity } from "./activity.js";
import { $, $$, coloured, fill, h, onSubmit } from "./dom.js";
import { drawPicture } from "./picture.js";

const form = $("#pair");
const activity = new Activity($("#explain-activity"));
// A conversation's messages. They go with each request, and the server keeps none.
let corpus = null;
let seed = 0;

export function explainWithin(conversation, concepts) {
  setCorpus(conversation);
  [form.first.value, form.second.value] = concepts;
  location.hash = "explain";
  explain(0);
}

function setCorpus(conversation) {
  corpus = conversation;
  $("#corpus").hidden = !corpus;
  $("#corpus span").textContent = corpus && `Drawing on “${corpus.title}”, held in memory only.`;
}

function explain(nextSeed) {
  seed = nextSeed;
  const concepts = [form.first.value, form.second.value];
  const body = { concepts, seed, n: Number(form.n.value), passages: corpus?.passages, links: true };
  // Another set for the same pair leaves the last one, and the focus, in place until it comes.
  if (!seed) $("#explanation").hidden = true;
  activity.run("Writing", async (call) => {
    const { sentences, links, notices } = await call("explain", body);
    const source = body.passages ? "the conversation" : "a corpus";
    fill($("#sentences"), sentences.map((one, at) => coloured(card(one, links[at], at, source), at)));
    drawPicture($("#picture"), concepts, links, (at) => $("#sentences").children[at].focus());
    $("#explanation").hidden = !sentences.length;
    return notices;
  });
}

function card({ text, contexts, made_up: madeUp = [] }, link, index, source) {
  const context = (one) => h("li", {}, one, madeUp.includes(one) && h("i", {}, " (made up)"));
  const parts = link?.parts.map((part, at) => (at % 2 ? h("b", {}, part) : part)) ?? text;
  const basis = contexts.length
    ? [h("h3.eyebrow", {}, "Contexts that the model was given"), h("ul.contexts", {}, contexts.map(context))]
    : h("p.hint", {}, `From the model alone, with no context from ${source}.`);
  const body = h("div", {}, h("p.prose", {}, parts), basis);
  return h("li.card", { tabIndex: -1 }, h("span.badge", {}, String(index + 1)), body);
}

onSubmit(form, () => explain(0));
$("#others").onclick = () => explain(seed + 1);

$("#corpus button").onclick = () => {
  setCorpus(null);
  form.first.focus();
};

for (const button of $$("[data-pair]")) {
  button.onclick = () => explainWithin(null, button.dataset.pair.split(","));
}
