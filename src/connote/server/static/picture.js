// Two concepts, and an arc for each sentence, labelled with the words that join them.
import { coloured, fill, h } from "./dom.js";

const BARE = /^\W*(and|or|with|to|of|in|on|at|for|by|s)?\s*(an?|the|his|her|its|their|my)?$/i;

export function drawPicture(figure, [first, second], links, choose) {
  // The drawing stretches to the box, in which each label has a row of equal height.
  const arcs = svg("svg", { viewBox: `0 0 100 ${links.length}`, preserveAspectRatio: "none", "aria-hidden": true });
  const middle = links.length / 2;
  links.forEach((_, at) => {
    const y = at + 0.5;
    const d = `M0 ${middle} C10 ${middle} 8 ${y} 22 ${y} H78 C92 ${y} 90 ${middle} 100 ${middle}`;
    arcs.append(coloured(svg("path", { d }), at));
  });
  const labels = links.map((link, at) => coloured(label(link, at, () => choose(at)), at));
  fill(figure, [
    h("figcaption.unseen", {}, `The ways in which ${first} and ${second} relate`),
    h("span.concept", {}, first),
    h("div.arcs", {}, arcs, labels),
    h("span.concept", {}, second),
  ]);
}

function label(link, index, onclick) {
  const [before, , between, , after] = (link?.parts ?? ["", "", "", "", ""]).map((part) => part.trim());
  // "and the" alone says nothing, so the words around the concepts come with it.
  const around = [before.split(" ").slice(-3), "…", between, "…", after.split(" ").slice(0, 3)];
  const words = BARE.test(between) ? around.flat().join(" ") : between;
  return h(
    "button.link",
    { onclick },
    h("span.badge", {}, String(index + 1)),
    link?.is_reversed && h("span.arrow", {}, "←"),
    h("span", {}, words.replace(/^,|\s,|\s*\.$/g, "")),
    link && !link.is_reversed && h("span.arrow", {}, "→"),
  );
}

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
