// Where a conversation comes from: a paste, a file or an example.
import { Activity } from "./activity.js";
import { example } from "./api.js";
import { $, $$, fill, h, onSubmit } from "./dom.js";
import { closeWorkspace, openWorkspace } from "./workspace.js";

const ONLY_A_PART = "only the turns chosen under “Read only a part” are here";
const form = $("#source");
const activity = new Activity($("#source-activity"));

const chosenOptions = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

function load(title, read, options) {
  $("#chats").hidden = true;
  activity.run("Reading", async (call, signal) => {
    try {
      const { turns, notices = [] } = await read(call, options, signal);
      if (options.since || options.until || options.last) notices.push(ONLY_A_PART);
      openWorkspace(options.chat ?? title, turns, notices);
    } catch (error) {
      if (!error.chats) throw error;
      offer(error.chats, (chat) => load(title, read, { ...options, chat }));
    }
  });
}

function offer(chats, choose) {
  const buttons = chats.map((name) => h("button", { onclick: () => choose(name) }, name));
  fill($("#chats .row"), buttons);
  $("#chats").hidden = false;
  buttons[0].focus();
}

function loadFile(file) {
  const read = async (call, options) => {
    const content = await file.arrayBuffer().catch(() => {
      throw new Error("that cannot be read as a file: if it is a folder, zip it first");
    });
    return call(`upload?${new URLSearchParams(options)}`, content);
  };
  load(file.name, read, chosenOptions());
}

onSubmit(form, () => {
  const dialogue = $("#pasted").value;
  const read = (call, options) => call("read", { dialogue, ...options });
  load("Pasted conversation", read, chosenOptions());
});

$("#pasted").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};

for (const button of $$("[data-example]")) {
  const read = async (call, _, signal) =>
    call("read", { dialogue: await example(button.dataset.example, signal) });
  button.onclick = () => load($("b", button).textContent, read, {});
}

$("#choose-file").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  if (target.files.length) loadFile(target.files[0]);
  target.value = "";
};

const hasFiles = (event) => event.dataTransfer.types.includes("Files");

addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  location.hash = "summarise";
  closeWorkspace();
  const { files } = event.dataTransfer;
  if (files.length === 1) loadFile(files[0]);
  else activity.fail("drop one file at a time, or zip the files of an export together");
});
