import { health, post } from "./api.js";
import { fill, h } from "./dom.js";

const POLL_MILLISECONDS = 700;

/** One place on the page that shows a task's progress, its Cancel button and its error. */
export class Activity {
  #place;
  #running;

  constructor(place) {
    this.#place = place;
    place.classList.add("activity");
  }

  /** Runs `task(call, signal)` in place of any earlier one. `call` posts to the API. */
  async run(label, task) {
    this.clear();
    const running = (this.#running = new AbortController());
    const { signal } = running;
    const progress = new Progress(label, () => this.#cancel());
    this.#show(progress.element);
    const polling = setInterval(() => progress.poll(), POLL_MILLISECONDS);
    const call = (route, body, listen) => {
      const onEvent = (event) => {
        progress.follow(event);
        listen?.(event);
      };
      return post(route, body, { signal, onEvent });
    };
    try {
      const notices = (await task(call, signal)) ?? [];
      const done = h("p.unseen", { role: "status" }, "Done.");
      if (!signal.aborted) this.#show(done, ...notices.map(notice));
    } catch (error) {
      if (!signal.aborted) this.fail(error.message);
    } finally {
      clearInterval(polling);
    }
  }

  fail(message) {
    this.#show(h("p.error", { role: "alert" }, asSentence(message)));
  }

  clear() {
    this.#running?.abort();
    this.#show();
  }

  #cancel() {
    this.clear();
    const cancelled = h("p.notice", { role: "status", tabIndex: -1 }, "Cancelled.");
    this.#show(cancelled);
    cancelled.focus();
  }

  #show(...children) {
    fill(this.#place, children);
  }
}

export const notice = (text) => h("p.notice", {}, asSentence(text));

class Progress {
  #label;
  #text = h("span", { role: "status" });
  #bar = h("progress", { ariaLabel: "Progress" });
  #step = {};
  #model;

  constructor(label, onclick) {
    this.#label = label;
    this.element = h("div.progress", {}, this.#text, h("button", { onclick }, "Cancel"), this.#bar);
    this.#draw();
  }

  follow(event) {
    this.#step = event;
    this.#draw();
  }

  async poll() {
    const state = await health().catch(() => null);
    this.#model = state?.preparing[0];
    this.#draw();
  }

  #draw() {
    const [text, done, total] = this.#state();
    if (this.#text.textContent !== text) this.#text.textContent = text;
    if (total) this.#bar.value = done / total;
    else this.#bar.removeAttribute("value");
  }

  #state() {
    const { event, number, total } = this.#step;
    if (event === "chapter") return [`Chapter ${number} of ${total} is done…`, number, total];
    if (this.#model) return preparation(this.#model);
    return [event === "waiting" ? "Waiting for its turn…" : `${this.#label}…`];
  }
}

function preparation({ model, step, bytes_done: done, bytes_total: total }) {
  if (step === "converting") return [`First use only: preparing the model “${model}”…`];
  const megabytes = (bytes) => Math.round(bytes / 1e6).toLocaleString("en");
  const amount = total > 1e6 ? `, ${megabytes(done)} of ${megabytes(total)} MB` : "";
  return [`First use only: downloading the model “${model}”${amount}…`, done, amount && total];
}

function asSentence(message) {
  const text = message.replace(/^(the \w+): it /, "$1 ").replace(/`([^`]+)`/g, "“$1”");
  return text[0].toUpperCase() + text.slice(1) + (/[.?!…]$/.test(text) ? "" : ".");
}
