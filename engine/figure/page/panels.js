// What stands round the map: the legend, a unit, the generated row and the segments.
import { blank } from "./board.js";
import { allBlank, prototypes } from "./generate.js";
import { listedRows, textsOf } from "./rows.js";
import {
  bar,
  cell,
  comparison,
  decoded,
  digitsAcross,
  element,
  formatted,
  grouped,
  image,
  isBlank,
  note,
  page,
  percent,
  range,
  shadesOf,
  share,
  shortened,
  styled,
  swatch,
  table,
  tableRow,
  valueText,
} from "./shared.js";

const whyBlank = () => element("p", { className: "note" }, "Left blank, since the values could be those of fewer than five rows.");

export function legend(layer) {
  const entry = (colour, name) => element("span", { className: "entry" }, swatch(colour), shortened(name));
  const hasBlanks = layer.values?.includes(null) || (layer.tiles && prototypes.some(allBlank));
  const notes = [
    hasBlanks ? [entry(blank, page.redacted ? "redacted: too few rows" : "no rows")] : [],
    layer.anchored ? [element("span", {}, "○ a class's anchor")] : [],
  ].flat();
  if (!layer.values || allBlank(layer.values)) return notes;
  if (layer.categories) {
    const used = new Set(layer.values);
    return [...layer.categories.map((name, k) => entry(layer.colours[k], name)).filter((_, k) => used.has(k)), ...notes];
  }
  if (layer.low === layer.high) return [entry(page.ramp[page.ramp.length >> 1], formatted(layer.low)), ...notes];
  const scale = styled(element("div", { className: "scale" }), { background: `linear-gradient(to right, ${page.ramp})` });
  const [least, greatest] = range(layer.values);
  const text = (value) => formatted(value, digitsAcross(layer.low, layer.high));
  const end = (value, extreme, beyond) => element("span", {}, text(value), text(extreme) === text(value) ? null : beyond);
  const ends = [end(layer.low, Math.min(least, layer.low), " or less"), end(layer.high, greatest, " or more")];
  return [element("div", {}, scale, element("div", { className: "ends" }, ends)), ...notes];
}

const columnRanges = page.columns?.map((_, j) => range(prototypes.map((prototype) => prototype[j])));
const columnDigits = columnRanges?.map((ends) => digitsAcross(...ends));

// curves draws a row that is a series over some fainter ones. All units share one scale.
function curves(values, others = []) {
  const canvas = element("canvas", { width: 960, height: 280, className: "curves", role: "img", ariaLabel: "The values as a curve" });
  const pen = canvas.getContext("2d");
  const [low, high] = page.series;
  const height = (value) => canvas.height * (0.92 - (0.84 * (value - low)) / (high - low));
  const draw = (row, strokeStyle, lineWidth) => {
    pen.beginPath();
    for (const [j, value] of row.entries()) if (!isBlank(value)) pen.lineTo((canvas.width * j) / (row.length - 1), height(value));
    Object.assign(pen, { strokeStyle, lineWidth }).stroke();
  };
  for (const row of others) draw(row, "#b4bbc3", 2);
  draw(values, "#1a66c2", 4);
  const ends = page.series.map((value) => formatted(value, digitsAcross(low, high)));
  return [canvas, note(`From ${page.columns[0].name} to ${page.columns.at(-1).name}, on a scale from ${ends[0]} to ${ends[1]}.`)];
}

// A bar runs from its column's least value on the map to the greatest.
export function generatedPanel(values) {
  if (allBlank(values)) return [whyBlank()];
  if (page.image) return [image(shadesOf(values), "The generated image", "image large")];
  if (page.series) return curves(values);
  const line = (column, j) => {
    const gauge = column.categories || isBlank(values[j]) ? null : bar(0, share(values[j], ...columnRanges[j]), "#3f90da");
    return tableRow(column.name, cell(valueText(column, values[j], columnDigits[j]), gauge));
  };
  return [table([], page.columns.map(line))];
}

// quoted makes one word of a file's name for a shell.
function quoted(file) {
  const path = file.startsWith("-") ? `./${file}` : file;
  if (/^[\w./-]+$/.test(path)) return path;
  // Double quotes work on Windows too, but some signs keep their meaning inside them.
  return /["$`\\!]/.test(path) ? `'${path.replaceAll("'", "'\\''")}'` : `"${path}"`;
}

export const command = (point) => `topolearn generate ${quoted(page.modelFile)} --at ${point}`;

// asText has a column to a line, with all its digits.
export function asText(values) {
  const line = (value, j) => (page.image ? value : `${page.columns[j].name}\t${page.columns[j].categories?.[value] ?? value}`);
  return values.map(line).join(page.image ? "," : "\n");
}

// rowsOf lists first those that the page holds in full.
export const rowsOf = (unit) => [...(page.rows[unit] ?? []), ...listedRows((part, k) => part.answers[0][k] === unit)];

// unitFacts is what stands above a unit's rows.
export function unitFacts(unit, shown) {
  const layers = page.layers.filter((layer) => layer.group === "Map" || layer === shown);
  const line = (layer) => tableRow(layer.name, cell(valueText(layer, layer.values[unit], digitsAcross(layer.low, layer.high))));
  const facts = table([], layers.map(line));
  if (allBlank(prototypes[unit])) return [facts, whyBlank()];
  if (!page.image) return [facts];
  return [element("div", { className: "beside" }, image(shadesOf(prototypes[unit]), page.typical, "image large"), facts)];
}

// rowsPanel shows some of a unit's rows beside its prototype, and marks the one that has a name.
export function rowsPanel(unit, rows, marked) {
  if (allBlank(prototypes[unit])) return [];
  const mark = (row) => ({ className: row.name === marked ? "marked" : "" });
  const caption = (row) => [element("b", {}, shortened(row.name)), row.label ? note(row.label) : null, textsOf(row)].flat();
  const listed = rows.filter((row) => page.textNames || !(row.values || row.shades) || (row.values && row.name === marked));
  const list = element(
    "ul",
    { className: "members" },
    listed.map((row) => element("li", mark(row), caption(row))),
  );
  if (page.image) {
    const figure = (row) =>
      element("figure", mark(row), image(decoded(row.shades), row.name), element("figcaption", {}, note(row.label ?? ""), shortened(row.name)));
    return [element("div", { className: "gallery" }, rows.filter((row) => row.shades).map(figure)), list];
  }
  const held = rows.filter((row) => row.values).sort((a, b) => (b.name === marked) - (a.name === marked));
  const values = held.map((row) => row.values);
  const typical = { name: page.typical, values: prototypes[unit], digits: columnDigits };
  return [list, ...(page.series ? curves(prototypes[unit], values) : []), element("h3", {}, "Values"), comparison([typical, ...held])];
}

// Within a line, the darker cell has the greater value.
export function segmentsPanel({ noun, columns, groups }) {
  const line = (column, j) => {
    const values = groups.map((group) => group.values[j]);
    const ends = range(values);
    const depth = (value) => (column.categories || value === null ? 0 : 0.45 * share(value, ...ends));
    return tableRow(
      column.name,
      values.map((value) => styled(cell(valueText(column, value, digitsAcross(...ends))), { background: `rgb(63 144 218 / ${depth(value)})` })),
    );
  };
  const across = (name, content) =>
    tableRow(
      name,
      groups.map((group) => cell(content(group))),
    );
  return table(
    [noun, ...groups.map((group) => [swatch(group.colour), group.name])],
    [
      across("Rows", (group) => (group.rows ? grouped(group.rows) : "under 5")),
      across("Share", (group) => (group.rows ? percent(group.share) : "–")),
      page.image ? across("Mean image", (group) => (group.shades ? image(decoded(group.shades), `${noun} ${group.name}`) : "–")) : null,
      ...(columns ?? []).map(line),
    ],
  );
}
