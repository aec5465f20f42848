import { canvas, centres, paintLayer, paintMarks, placeOf, placeUnder, pointAt, unitAt } from "./board.js";
import { allBlank, generate, pointOf, prototypes, shape } from "./generate.js";
import { asText, generatedPanel, legend, segmentsPanel, unitPanel } from "./panels.js";
import { byId, element, page } from "./shared.js";

const onGrid = page.grid.rows > 0;
const choices = [...page.layers];
const withValues = [...prototypes.keys()].filter((unit) => !allBlank(prototypes[unit]));
if (page.image && withValues.length) {
  const frames = page.layers[0].categories ? page.layers[0] : {};
  const meaning = `Each unit's ${page.typical.toLowerCase()} as an image.${frames.name ? ` Frames: ${frames.name}.` : ""}`;
  choices.unshift({ ...frames, name: `${page.typical}s`, group: "Map", meaning, tiles: true, anchored: false });
}

// point is the marker's, on a grid; chosen is the unit that shows when the pointer is away.
const state = { point: null, chosen: withValues[0] ?? 0, shown: -1 };
const chosenLayer = () => choices[byId("layer").value];

function showUnit(unit) {
  paintMarks(unit, state.point && placeOf(state.point));
  if (unit === state.shown) return;
  state.shown = unit;
  byId("unit-name").textContent = onGrid ? `Unit ${unit}, at ${pointOf(unit)}` : `Unit ${unit}`;
  byId("unit").replaceChildren(...unitPanel(unit, chosenLayer()));
}

function showLayer() {
  const layer = chosenLayer();
  byId("meaning").textContent = layer.meaning;
  byId("legend").replaceChildren(...legend(layer));
  paintLayer(layer);
  state.shown = -1;
  showUnit(state.chosen);
}

function showGenerated() {
  const values = generate(state.point);
  byId("generated").replaceChildren(generatedPanel(values));
  if (byId("as-text").open) byId("text").textContent = asText(state.point, values);
}

const fields = shape.map((length) => element("input", { type: "number", min: 0, max: length - 1, step: "any" }));

// The marker keeps to hundredths, so that the command which it shows gives the same values.
function moveMarker(point) {
  state.point = point.map((value, axis) => Math.round(100 * Math.max(0, Math.min(shape[axis] - 1, value || 0))) / 100);
  for (const [axis, field] of fields.entries()) field.value = state.point[axis];
  state.chosen = unitAt(placeOf(state.point));
  showGenerated();
  showUnit(state.chosen);
}

function choose(place) {
  if (onGrid) return moveMarker(pointAt(place));
  state.chosen = unitAt(place);
  showUnit(state.chosen);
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
      layers.map((layer) => new Option(layer.name, choices.indexOf(layer))),
    ),
  );
}
byId("layer").addEventListener("change", showLayer);
addEventListener("resize", showLayer);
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
showLayer();

if (onGrid) {
  byId("point").append(...fields.map((field, axis) => element("label", {}, ["Row", "Column", "Layer"][axis], field)));
  byId("point").addEventListener("change", () => moveMarker(fields.map((field) => field.valueAsNumber)));
  byId("as-text").addEventListener("toggle", showGenerated);
  const middle = shape.map((length) => Math.floor((length - 1) / 2));
  moveMarker(withValues.length ? pointOf(unitAt(placeOf(middle), withValues)) : middle);
}
if (page.segments) byId("segments").append(segmentsPanel(page.segments));
