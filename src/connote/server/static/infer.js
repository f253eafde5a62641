import { Activity } from "./activity.js";
import { $, $$, coloured, fill, h, onSubmit } from "./dom.js";

// In the order shown, each with the colour of its kind: causes, effects, the person, others.
const RELATIONS = {
  xIntent: ["May intend", 0],
  xNeed: ["May have needed", 0],
  xReason: ["A possible reason", 0],
  HinderedBy: ["It would be harder if", 0],
  xWant: ["May want next", 1],
  xEffect: ["What may follow", 1],
  xReact: ["May feel", 2],
  xAttr: ["May be seen as", 2],
  oWant: ["Others may want", 3],
  oEffect: ["What may follow for others", 3],
  oReact: ["Others may feel", 3],
  isAfter: ["Earlier, perhaps", 4],
  isBefore: ["Later, perhaps", 4],
};
const form = $("#event");
const activity = new Activity($("#infer-activity"));

onSubmit(form, () => {
  const body = {
    head: form.head.value,
    context: form.context.value.split("\n"),
    relation: form.all.checked ? Object.keys(RELATIONS) : [],
  };
  $("#inferences").hidden = true;
  activity.run("Inferring", async (call) => {
    const { inferences, notices } = await call("infer", body);
    const groups = Object.entries(RELATIONS).map(([name, look]) =>
      group(look, inferences.filter((one) => one.relation === name)),
    );
    fill($("#relations"), groups);
    $("#inferences").hidden = !inferences.length;
    return inferences.length ? notices : ["the model has no guess about this"];
  });
});

function group([title, colour], inferences) {
  if (!inferences.length) return null;
  const items = inferences.map(({ text, score }) =>
    h("li", {}, h("span", {}, text), h("progress", { value: score, title: `Model score ${score.toFixed(2)}` })),
  );
  return coloured(h("section.card", {}, h("h2", {}, title), h("ol", {}, items)), colour);
}

for (const button of $$("[data-event]")) {
  button.onclick = () => {
    form.head.value = button.textContent;
    form.requestSubmit();
  };
}
