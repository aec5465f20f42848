import { bar, byId, cell, comparison, decoded, element, formatted, image, page, percent, share, swatch, table, tableRow } from "./shared.js";

const answerOf = (answer) => page.classes[answer.classes[0]];

// figure is a cell that shows a rounded number, and all its digits when pointed at.
const figure = (value, ...children) => element("td", { title: value }, ...children);

const signed = (value) => (Math.abs(value) < 0.005 ? "0" : `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`);

function votes(answer) {
  const all = [0, ...answer.logits, ...answer.shares.flatMap((part) => part.contribution)];
  const along = (value) => share(value, Math.min(...all), Math.max(...all));
  const text = answer.number ? formatted : signed;
  const pushes = (values) => values.map((value, k) => figure(value, text(value), bar(along(0), along(value), page.colours[answer.classes[k]])));
  const line = (part) => {
    const vertex = page.vertices[part.vertex];
    const picture = vertex.shades ? image(decoded(vertex.shades), vertex.name) : null;
    const name = element("div", {}, element("div", {}, vertex.name), element("div", { className: "note" }, vertex.label));
    return tableRow(element("div", { className: "vertex" }, picture, name), [
      figure(part.coordinate, percent(part.coordinate)),
      ...pushes(part.contribution),
    ]);
  };
  const chance = (p, k) => figure(p, percent(p), bar(0, p, page.colours[answer.classes[k]]));
  const totals = [tableRow("Total", [cell(), ...pushes(answer.logits)])];
  if (!answer.number) totals.push(tableRow("Probability", [cell(), ...answer.probabilities.map(chance)]));
  for (const total of totals) total.className = "total";
  const vertices = answer.number ? "Vertex and target" : "Vertex and label";
  const headings = [vertices, "Share", ...answer.classes.map((k) => [swatch(page.colours[k]), `to ${page.classes[k]}`])];
  return Object.assign(table(headings, [...totals.reverse(), ...answer.shares.map(line)]), { id: "votes" });
}

function likenesses(answer) {
  const names = (columns) => element("td", { className: "wordy" }, columns?.join(", ") ?? "–");
  const line = (part) => tableRow(page.vertices[part.vertex].name, [names(part.like), names(part.unlike)]);
  return table(
    ["Vertex", ...["Most like the row in", "Most unlike it in"].map((text) => element("div", { className: "wordy" }, text))],
    answer.shares.map(line),
  );
}

// The words that differ between a model of classes and one with a target.
const classWords = {
  verdict(answer) {
    const outcome = answer.wrong ? `, but its label is ${answer.label}` : answer.label ? ", which is right" : "";
    return `The answer for ${answer.name} is ${answerOf(answer)}${outcome}`;
  },
  option: (answer) => `${answer.wrong ? `${answer.label} taken for ` : ""}${answerOf(answer)}, ${percent(answer.probabilities[0])}`,
  blend: "Each adds its share, times its weight for a class, to that class's total, and the highest total wins.",
  mistakes: "Mistakes, the surest first",
};

const numberWords = {
  verdict({ name, label, number }) {
    const interval = `likely from ${formatted(number.low)} to ${formatted(number.high)}`;
    return `The predicted ${page.classes[0]} for ${name} is ${formatted(number.prediction)}, ${interval}${label ? `; its own is ${label}` : ""}`;
  },
  option: ({ label, number }) => `${label ? `${label} predicted as ` : ""}${formatted(number.prediction)}`,
  blend: "Each adds its share, times its weight, and the total is the prediction.",
  mistakes: "Outside their intervals, the worst first",
};

const wording = (answer) => (answer.number ? numberWords : classWords);

function showAnswer() {
  const answer = page.answers[byId("rows").value];
  byId("verdict").textContent = wording(answer).verdict(answer);
  const words = element(
    "div",
    {},
    element("p", {}, `The row is a blend of the vertices below. ${wording(answer).blend}`),
    element("p", {}, `It lies ${formatted(answer.residual)} from the blend.`),
    element("p", {}, `It is farther out than ${percent(answer.percentile / 100)} of rows like the training rows.`),
    answer.unusual ? element("p", { className: "notice" }, "The row is far from all the training data, so do not rely on this answer.") : null,
  );
  const parts = [
    element("div", { className: "beside" }, answer.shades ? image(decoded(answer.shades), answer.name, "image large") : null, words),
    votes(answer),
  ];
  if (answer.values)
    parts.push(
      element("h3", {}, "Values"),
      comparison([{ ...answer, name: "This row" }, ...answer.shares.map((part) => page.vertices[part.vertex])]),
    );
  if (!page.image) parts.push(element("h3", {}, "Likeness"), likenesses(answer));
  byId("explanation").replaceChildren(...parts);
}

const option = (answer) => new Option(`${answer.name}: ${wording(answer).option(answer)}`, page.answers.indexOf(answer));

if (page.answers) {
  for (const [label, answers] of Map.groupBy(page.answers, (answer) => (answer.wrong ? wording(answer).mistakes : "Answers, the least sure first"))) {
    byId("rows").append(element("optgroup", { label }, answers.map(option)));
  }
  byId("rows").addEventListener("change", showAnswer);
  byId("rows").selectedIndex = 0;
  showAnswer();
}
