// The slider that moves the table of confusion.
import { recalled } from "./memory.js";
import { byId, cell, counted, element, grouped, page, percent, table, tableRow } from "./shared.js";

const detection = () => page.detections[byId("detection").value];
const chosenStep = () => detection().steps[byId("threshold").value];
const ratio = (part, whole) => (whole ? percent(part / whole) : "–");

function showThreshold() {
  const { class: name, positives, negatives } = detection();
  const { threshold, found, alarms } = chosenStep();
  const level = `${Math.round(100 * threshold)}%`;
  byId("level").textContent = level;
  byId("threshold").ariaValueText = level;
  const count = (rows, what) => cell(element("b", {}, grouped(rows)), element("div", { className: "note" }, what));
  const lines = [
    tableRow(`Is ${name}`, [count(found, "found"), count(positives - found, "missed")]),
    tableRow("Is not", [count(alarms, "false alarms"), count(negatives - alarms, "rightly passed")]),
  ];
  const words = [
    `A threshold of ${level} takes ${counted(found + alarms, "row")} for ${name}.`,
    found + alarms ? `That is right for ${ratio(found, found + alarms)} of them (precision),` : "",
    `${found + alarms ? "and" : "It"} finds ${ratio(found, positives)} of the class (recall).`,
  ];
  byId("confusion").replaceChildren(table(["The row", `Taken for ${name}`, "Not taken"], lines), element("p", {}, words.join(" ")));
}

// moveSlider goes to the step nearest a threshold: the cross-validated training rows have fewer steps than the data.
function moveSlider(threshold) {
  const gaps = detection().steps.map((step) => Math.abs(step.threshold - threshold));
  Object.assign(byId("threshold"), { max: gaps.length - 1, value: gaps.indexOf(Math.min(...gaps)) });
  showThreshold();
}

if (page.detections) {
  const kept = recalled("threshold", () => ({ detection: byId("detection").value, threshold: chosenStep().threshold }));
  const text = (one) => `${one.class}, among ${one.source}`;
  byId("detection").append(...page.detections.map((one, k) => element("option", { value: k, title: text(one) }, text(one))));
  byId("detection").value = kept?.detection ?? 0;
  byId("detection").addEventListener("change", () => moveSlider(Number.parseFloat(byId("level").textContent) / 100));
  byId("threshold").addEventListener("input", showThreshold);
  moveSlider(kept?.threshold ?? 0.5);
}
