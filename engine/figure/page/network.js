// The list of an SMNN's answers.
import { answerOf, explanation, numberText, verdict } from "./explanation.js";
import { recalled } from "./memory.js";
import { startFinder, textsOf } from "./rows.js";
import { byId, element, page, percent } from "./shared.js";

function summary(answer) {
  const { label, number } = answer;
  if (number) return `${label ? `${label} predicted as ` : ""}${numberText(answer, number.prediction)}`;
  return `${answer.wrong ? `${label} taken for ` : ""}${answerOf(answer)}, ${percent(answer.probabilities[0])}`;
}

function groupName({ wrong, number }) {
  if (!wrong) return "Answers, the least sure first";
  return number ? "Outside their intervals, the worst first" : "Mistakes, the surest first";
}

// picked is an index in the page's answers, or else a row that the page only lists.
let picked = 0;

// See briefAnswer in report_answers.go.
function briefAnswer(numbers) {
  if (numbers.length === 2) return `${page.classes[numbers[0]]}, with a probability of ${numbers[1]}%`;
  const [prediction, low, high] = numbers.map((value) => numberText({ number: { low: numbers[1], high: numbers[2] } }, value));
  return `${prediction}, likely from ${low} to ${high}`;
}

function showListed(row) {
  byId("verdict").textContent = `The answer for ${row.name} is ${briefAnswer(row.answer)}${row.label ? `; its own is ${row.label}` : ""}`;
  const words = "The page has no room for this row's explanation. The command topolearn explain gives it.";
  byId("explanation").replaceChildren(element("div", {}, textsOf(row), element("p", { className: "note" }, words)));
}

function pick(choice) {
  picked = choice;
  const answer = typeof choice === "number" && page.answers[choice];
  byId("rows").selectedIndex = answer ? choice : -1;
  if (!answer) return showListed(choice);
  byId("verdict").textContent = verdict(answer);
  byId("explanation").replaceChildren(...explanation(answer));
}

function option(answer) {
  const text = `${answer.name}: ${summary(answer)}`;
  return element("option", { title: text }, text);
}

if (page.answers) {
  for (const [label, answers] of Map.groupBy(page.answers, groupName)) byId("rows").append(element("optgroup", { label }, answers.map(option)));
  byId("rows").addEventListener("change", () => pick(byId("rows").selectedIndex));
  startFinder(page.answers, (row) => pick(row.shares ? page.answers.indexOf(row) : row));
  pick(recalled("answer", () => picked) ?? 0);
}
