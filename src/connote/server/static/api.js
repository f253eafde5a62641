import { $, confirmed } from "./dom.js";

const UNREACHABLE = "Connote does not answer: check that it is still running";

export class Refusal extends Error {
  constructor({ error, chats }) {
    super(error);
    this.chats = chats;
  }
}

/** Posts an object or a file. Gives each event to `onEvent`, and resolves to the result. */
export async function post(route, body, { signal, onEvent }) {
  const response = await send(route, body, signal);
  if (!response.ok) {
    const error = `the server answered with status ${response.status}`;
    throw new Refusal(await response.json().catch(() => ({ error })));
  }
  for await (const event of events(response)) {
    signal.throwIfAborted();
    if (event.event === "result") return event.result;
    if (event.event === "error") throw new Refusal(event);
    onEvent(event);
  }
  throw new Refusal({ error: UNREACHABLE });
}

export const health = async () => (await fetch("api/health")).json();

export async function example(name, signal) {
  return (await fetch(`static/examples/${name}.txt`, { signal }).catch(unreachable)).text();
}

async function send(route, body, signal) {
  const isFile = body instanceof ArrayBuffer;
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${route}`, {
    method: "POST",
    signal,
    body: isFile ? body : JSON.stringify(body),
    headers: {
      Accept: "application/x-ndjson",
      "Content-Type": isFile ? "application/octet-stream" : "application/json",
      ...(token && { Authorization: `Bearer ${token}` }),
    },
  }).catch(unreachable);
  if (response.status !== 401) return response;
  await askForToken(Boolean(token));
  return send(route, body, signal);
}

async function askForToken(wasWrong) {
  const dialog = $("#signing-in");
  const field = $("input", dialog);
  field.value = "";
  $(".hint", dialog).textContent = wasWrong
    ? "That token is not the right one."
    : "Ask whoever started it for the value of CONNOTE_TOKEN.";
  if (!(await confirmed(dialog))) throw new Refusal({ error: "this server needs its token" });
  sessionStorage.setItem("token", field.value);
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (true) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function unreachable() {
  throw new Refusal({ error: UNREACHABLE });
}
