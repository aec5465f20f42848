import { canvas, centres, paintLayer, paintMarks, placeOf, placeUnder, pointAt, unitAt } from "./board.js";
import { allBlank, generate, pointOf, prototypes, shape } from "./generate.js";
import { recalled } from "./memory.js";
import { asText, command, generatedPanel, legend, rowsOf, rowsPanel, segmentsPanel, unitFacts } from "./panels.js";
import { startFinder } from "./rows.js";
import { byId, element, grouped, page, replaceKeepingScroll } from "./shared.js";

const onGrid = page.grid.rows > 0;
const choices = [...page.layers];
const withValues = [...prototypes.keys()].filter((unit) => !allBlank(prototypes[unit]));
if (page.image && withValues.length) {
  const frames = page.layers[0].categories ? page.layers[0] : {};
  const meaning = `Each unit's ${page.typical.toLowerCase()} as an image.${frames.name ? ` Frames: ${frames.name}.` : ""}`;
  choices.unshift({ ...frames, name: `${page.typical}s`, group: "Map", meaning, tiles: true, anchored: false });
}

const rowsOnALeaf = page.image ? 24 : 12;

// point is the marker's, on a grid; chosen is the unit that shows when the pointer is away.
// leaf is the page of that unit's rows, and marked the name of a row that was found.
const state = { point: null, chosen: withValues[0] ?? 0, leaf: 0, marked: null };
// shown is the unit in the panel.
const shown = { unit: -1, rows: [] };
const chosenLayer = () => choices[byId("layer").value];
const leaves = () => Math.max(1, Math.ceil(shown.rows.length / rowsOnALeaf));

function showPanel() {
  const { unit, rows } = shown;
  const leaf = unit === state.chosen ? state.leaf : 0;
  const some = rows.slice(leaf * rowsOnALeaf, (leaf + 1) * rowsOnALeaf);
  byId("unit-name").textContent = onGrid ? `Unit ${unit}, at ${pointOf(unit)}` : `Unit ${unit}`;
  byId("facts").replaceChildren(...unitFacts(unit, chosenLayer()));
  replaceKeepingScroll(byId("members"), rowsPanel(unit, some, state.marked));
  byId("pager").hidden = leaves() === 1;
  Object.assign(byId("leaf"), { max: leaves(), value: leaf + 1 });
  byId("leaves").textContent = `of ${grouped(leaves())}, with ${grouped(rows.length)} rows in all`;
}

function showUnit(unit) {
  paintMarks(unit, state.point && placeOf(state.point));
  if (unit === shown.unit) return;
  Object.assign(shown, { unit, rows: rowsOf(unit) });
  showPanel();
}

function chooseUnit(unit) {
  if (unit !== state.chosen) Object.assign(state, { chosen: unit, leaf: 0 });
  showUnit(unit);
}

function turnTo(leaf) {
  showUnit(state.chosen);
  state.leaf = Math.max(0, Math.min(leaves() - 1, leaf));
  showPanel();
}

function showLayer() {
  const layer = chosenLayer();
  byId("meaning").textContent = layer.meaning;
  byId("legend").replaceChildren(...legend(layer));
  paintLayer(layer);
  shown.unit = -1;
  showUnit(state.chosen);
}

function showGenerated() {
  const values = generate(state.point);
  replaceKeepingScroll(byId("generated"), generatedPanel(values));
  if (page.modelFile) byId("command").textContent = command(state.point);
  if (byId("as-text").open) byId("text").textContent = asText(values);
}

const fields = shape.map((length) => element("input", { type: "number", min: 0, max: length - 1, step: "any", autocomplete: "off" }));

// The marker keeps to hundredths, so that the command which it shows gives the same values.
function moveMarker(point) {
  state.point = point.map((value, axis) => Math.round(100 * Math.max(0, Math.min(shape[axis] - 1, value || 0))) / 100);
  for (const [axis, field] of fields.entries()) field.value = state.point[axis];
  showGenerated();
  chooseUnit(unitAt(placeOf(state.point)));
}

function choose(place) {
  if (onGrid) moveMarker(pointAt(place));
  else chooseUnit(unitAt(place));
}

// showRow goes to a row's unit, and turns to the row.
function showRow(row) {
  const [unit] = row.answer;
  if (onGrid) moveMarker(pointOf(unit));
  else chooseUnit(unit);
  state.marked = row.name;
  turnTo(Math.floor(shown.rows.findIndex((other) => other.name === row.name) / rowsOnALeaf));
  byId("unit").querySelector(".marked").scrollIntoView({ block: "nearest" });
}

// The command is also selected, for a browser that refuses the clipboard.
function copyCommand() {
  getSelection().selectAllChildren(byId("command"));
  navigator.clipboard?.writeText(byId("command").textContent).catch(() => {});
}

function step(event) {
  const way = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!way) return;
  event.preventDefault();
  if (onGrid) moveMarker(state.point.map((value, axis) => value + (way[axis] ?? 0) * (event.shiftKey ? 0.1 : 1)));
  else choose([centres[state.chosen][0] + way[1], centres[state.chosen][1] + way[0]]);
}

for (const [label, layers] of Map.groupBy(choices, (layer) => layer.group)) {
  byId("layer").append(
    element(
      "optgroup",
      { label },
      layers.map((layer) => element("option", { value: choices.indexOf(layer), title: layer.name }, layer.name)),
    ),
  );
}
byId("layer").addEventListener("change", showLayer);
addEventListener("resize", showLayer);
byId("earlier").addEventListener("click", () => turnTo(state.leaf - 1));
byId("later").addEventListener("click", () => turnTo(state.leaf + 1));
byId("leaf").addEventListener("change", () => turnTo(Math.round(byId("leaf").valueAsNumber || 1) - 1));
canvas.addEventListener("keydown", step);
canvas.addEventListener("pointerleave", () => showUnit(state.chosen));
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  choose(placeUnder(event));
});
canvas.addEventListener("pointermove", (event) => {
  if (canvas.hasPointerCapture(event.pointerId)) choose(placeUnder(event));
  else showUnit(unitAt(placeUnder(event)));
});

const kept = recalled("map", () => ({ ...state, layer: byId("layer").value }));
byId("layer").value = kept?.layer ?? 0;
showLayer();

if (onGrid) {
  byId("point").append(...fields.map((field, axis) => element("label", {}, ["Row", "Column", "Layer"][axis], field)));
  byId("point").addEventListener("change", () => moveMarker(fields.map((field) => field.valueAsNumber)));
  byId("as-text").addEventListener("toggle", showGenerated);
  byId("copy")?.addEventListener("click", copyCommand);
  const middle = shape.map((length) => Math.floor((length - 1) / 2));
  moveMarker(kept?.point ?? (withValues.length ? pointOf(unitAt(placeOf(middle), withValues)) : middle));
}
if (kept) {
  chooseUnit(kept.chosen);
  state.marked = kept.marked;
  turnTo(kept.leaf);
}
if (byId("find")) {
  const held = page.rows.flatMap((rows, unit) => (rows ?? []).map((row) => ({ ...row, answer: [unit] })));
  startFinder(held, showRow);
}
if (page.segments) byId("segments").append(segmentsPanel(page.segments));
