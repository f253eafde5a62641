import { $, $$ } from "./dom.js";
import "./explain.js";
import "./infer.js";
import "./source.js";

function showView() {
  const links = $$("nav a");
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    $(`[data-view=${link.hash.slice(1)}]`).hidden = link !== current;
  }
  document.title = `${current.textContent} · Connote`;
}

addEventListener("hashchange", () => {
  showView();
  $$("main h1").find((heading) => heading.offsetParent)?.focus();
});
showView();
