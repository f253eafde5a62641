// The open conversation, and what the user can do with it.
import { Activity, notice } from "./activity.js";
import * as chat from "./chat.js";
import { $, $$, confirmed, counted, fill, h } from "./dom.js";
import { startPicking, stopPicking } from "./picking.js";
import * as summary from "./summary.js";

const activity = new Activity($("#summary-activity"));
let turns = [];
// While editing, the turns as the user has changed them.
let draft = null;

export function openWorkspace(title, opened, notices) {
  $("#title").textContent = title;
  fill($("#notices"), notices.map(notice));
  $("#start").hidden = true;
  $("#workspace").hidden = false;
  show(opened);
  $("#turns").scrollTop = 0;
  $("#title").focus();
  activity.run("Summarising", summarise);
}

export function closeWorkspace() {
  activity.clear();
  show([]);
  $("#workspace").hidden = true;
  $("#start").hidden = false;
}

function show(shown) {
  turns = shown;
  setMode(null);
  chat.showTurns(turns);
  summary.clear();
  const speakers = chat.speakersOf(turns).length;
  $("#extent").textContent = `${counted(turns.length, "turn")} · ${counted(speakers, "speaker")}`;
}

// The readers know the JSON that they give, so turns go back with nothing lost.
const asDialogue = (some) => JSON.stringify({ turns: some });

async function summarise(call) {
  const body = { dialogue: asDialogue(turns), length: $("#length").value || null, markdown: true };
  const result = await call("summarize", body, (event) => {
    if (event.event === "chapter" && event.total > 1) summary.addChapter(event.chapter);
  });
  summary.show(result);
  chat.annotate(result);
  return result.notices;
}

function runAgain(rename = {}) {
  activity.run("Summarising", async (call) => {
    const isChanged = draft || Object.keys(rename).length;
    const request = { dialogue: asDialogue(draft ?? turns), rename };
    show(isChanged ? (await call("read", request)).turns : turns);
    return summarise(call);
  });
}

function setMode(mode) {
  $("#workspace").dataset.mode = mode ?? "";
  $("#edit").ariaPressed = mode === "edit";
  $("#edit").textContent = mode === "edit" ? "Discard edits" : "Edit";
  $("#editor").hidden = mode !== "edit";
  $("#pick").disabled = mode === "edit";
  $("#pick").ariaPressed = mode === "pick";
  if (mode === "pick") startPicking(turns, $("#title").textContent);
  else stopPicking();
  draft = mode === "edit" ? structuredClone(turns) : null;
  chat.edit(draft);
}

for (const mode of ["edit", "pick"]) {
  $(`#${mode}`).onclick = () => setMode($("#workspace").dataset.mode === mode ? null : mode);
}

$("#add-turn").onclick = () => chat.addTurn();
$("#again").onclick = $("#length").onchange = () => runAgain();

$("#save").onclick = () => {
  $("#summary-title").focus();
  runAgain();
};

$("#new").onclick = () => {
  closeWorkspace();
  $("#pasted").focus();
  $("#pasted").select();
};

$("#rename").onclick = async () => {
  const dialog = $("#renaming");
  const speakers = chat.speakersOf((draft ?? turns).filter((turn) => turn.text));
  const field = (value) => h("input", { value, required: true, pattern: ".*\\S.*", spellcheck: false });
  fill($(".fields", dialog), speakers.map((name) => h("label", {}, name, field(name))));
  if (!(await confirmed(dialog))) return;
  const pairs = $$("input", dialog).map((input, at) => [speakers[at], input.value.trim()]);
  runAgain(Object.fromEntries(pairs.filter(([old, chosen]) => old !== chosen)));
};
