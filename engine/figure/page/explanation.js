// Why an SMNN gave one row its answer.
import { textsOf } from "./rows.js";
import {
  bar,
  cell,
  comparison,
  decoded,
  digitsAcross,
  element,
  formatted,
  image,
  isBlank,
  note,
  page,
  percent,
  share,
  shortened,
  swatch,
  table,
  tableRow,
  valueText,
} from "./shared.js";

export const answerOf = (answer) => page.classes[answer.classes[0]];

// numberText has digits enough to tell a prediction from the ends of its interval.
export const numberText = ({ number }, value) => formatted(value, digitsAcross(number.low, number.high));

// figure is a cell that shows a rounded number, and all its digits when pointed at.
const figure = (value, ...children) => element("td", { title: value }, ...children);

const signed = (value) => (Math.abs(value) < 0.005 ? "0" : `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`);

function votes(answer) {
  const all = [0, ...answer.logits, ...answer.shares.flatMap((part) => part.contribution)];
  const along = (value) => share(value, Math.min(...all), Math.max(...all));
  const text = answer.number ? (value) => numberText(answer, value) : signed;
  const pushes = (values) => values.map((value, k) => figure(value, text(value), bar(along(0), along(value), page.colours[answer.classes[k]])));
  const line = (part) => {
    const vertex = page.vertices[part.vertex];
    const picture = vertex.shades ? image(decoded(vertex.shades), vertex.name) : null;
    const name = element("div", {}, element("div", {}, shortened(vertex.name)), note(vertex.label ?? ""));
    return tableRow(element("div", { className: "vertex" }, picture, name), [
      figure(part.coordinate, percent(part.coordinate)),
      ...pushes(part.contribution),
    ]);
  };
  const chance = (p, k) => figure(p, percent(p), bar(0, p, page.colours[answer.classes[k]]));
  const totals = [tableRow("Total", [cell(), ...pushes(answer.logits)])];
  if (!answer.number) totals.push(tableRow("Probability", [cell(), ...answer.probabilities.map(chance)]));
  for (const total of totals) total.className = "total";
  const vertices = answer.number ? "Precedent and its target" : "Precedent and its label";
  const headings = [vertices, "Share", ...answer.classes.map((k) => [swatch(page.colours[k]), `to ${page.classes[k]}`])];
  return Object.assign(table(headings, [...totals.reverse(), ...answer.shares.map(line)]), { id: "votes" });
}

function likenesses(answer) {
  const brief = (name) => (name.length > 40 ? `${name.slice(0, 39)}…` : name);
  const names = (columns) => element("td", { className: "wordy", title: columns?.join(", ") ?? "" }, columns?.map(brief).join(", ") ?? "–");
  const line = (part) => tableRow(page.vertices[part.vertex].name, [names(part.like), names(part.unlike)]);
  return table(
    ["Precedent", ...["Most like the row in", "Most unlike it in"].map((text) => element("div", { className: "wordy" }, text))],
    answer.shares.map(line),
  );
}

const [raising, lowering] = ["#3f90da", "#e76300"];

// reasons shows how far each column moves the answer from that of a typical row.
function reasons(answer) {
  const { base, columns, effects, rest } = answer.reasons;
  const reach = Math.max(...[...effects, rest].map(Math.abs));
  const size = (effect) => (answer.number ? formatted(effect, 3) : `${(100 * effect).toFixed(1)} points`);
  const push = (effect) =>
    figure(effect, `${effect < 0 ? "−" : "+"}${size(Math.abs(effect))}`, bar(0.5, share(effect, -reach, reach), effect < 0 ? lowering : raising));
  const value = (j) => (isBlank(answer.values[j]) ? "missing" : valueText(page.columns[j], answer.values[j], 12));
  const lines = columns.map((j, k) => tableRow(page.columns[j].name, [cell(value(j)), push(effects[k])]));
  if (columns.length < page.columns.length) lines.push(tableRow("All the others", [cell(), push(rest)]));
  const words = answer.number
    ? `For a typical row the prediction is ${numberText(answer, base)}. These values take it to ${numberText(answer, answer.number.prediction)}.`
    : `For a typical row the probability of ${answerOf(answer)} is ${percent(base)}. These values take it to ${percent(answer.probabilities[0])}.`;
  const whole = Object.assign(table(["Column", "Value", "Effect"], lines), { id: "reasons" });
  return element("div", {}, element("h3", {}, "Reasons by column"), element("p", {}, words), whole);
}

function precedents(answer) {
  const rule = answer.number
    ? "Each adds its share, times its weight, and the total is the prediction."
    : "Each adds its share, times its weight for a class, to that class's total, and the highest total wins.";
  const words = element("p", {}, `The row is a blend of these, which the model holds from its training. ${rule}`);
  return element("div", {}, element("h3", {}, answer.number ? "Comparable rows" : "Precedents"), words, votes(answer));
}

export function verdict(answer) {
  const { name, label, number } = answer;
  if (!number) {
    const outcome = answer.wrong ? `, but its label is ${label}` : label ? ", which is right" : "";
    return `The answer for ${name} is ${answerOf(answer)}${outcome}`;
  }
  const [prediction, low, high] = [number.prediction, number.low, number.high].map((value) => numberText(answer, value));
  return `The predicted ${page.classes[0]} for ${name} is ${prediction}, likely from ${low} to ${high}${label ? `; its own is ${label}` : ""}`;
}

export function explanation(answer) {
  const words = element(
    "div",
    {},
    textsOf(answer),
    element("p", {}, `It is farther out than ${percent(answer.percentile / 100)} of rows like the training rows.`),
    answer.unusual ? element("p", { className: "notice" }, "The row is far from all the training data, so do not rely on this answer.") : null,
  );
  const parts = [
    element("div", { className: "beside" }, answer.shades ? image(decoded(answer.shades), answer.name, "image large") : null, words),
    element("div", { className: "evidence" }, answer.reasons ? reasons(answer) : null, precedents(answer)),
  ];
  if (page.image) return parts;
  const rows = [{ ...answer, name: "This row" }, ...answer.shares.map((part) => page.vertices[part.vertex])];
  return [...parts, element("h3", {}, "Values"), comparison(rows), element("h3", {}, "Likeness"), likenesses(answer)];
}
