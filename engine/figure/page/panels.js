// What stands round the map: the legend, a unit, the generated row and the segments.
import { blank } from "./board.js";
import { allBlank, prototypes } from "./generate.js";
import {
  bar,
  cell,
  comparison,
  decoded,
  element,
  formatted,
  image,
  isBlank,
  page,
  percent,
  shadesOf,
  share,
  styled,
  swatch,
  table,
  tableRow,
  tall,
  valueText,
} from "./shared.js";

const whyBlank = () => element("p", { className: "note" }, "Left blank, since the values could be those of fewer than five rows.");

export function legend(layer) {
  const entry = (colour, name) => element("span", {}, swatch(colour), name);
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
  const ends = [layer.low, layer.high].map((value) => element("span", {}, formatted(value)));
  return [element("div", {}, scale, element("div", { className: "ends" }, ends)), ...notes];
}

function range(values) {
  const known = values.filter((value) => !isBlank(value));
  return [known.reduce((a, b) => Math.min(a, b), Infinity), known.reduce((a, b) => Math.max(a, b), -Infinity)];
}

const columnRanges = page.columns?.map((_, j) => range(prototypes.map((prototype) => prototype[j])));

// A bar runs from its column's least value on the map to the greatest.
export function generatedPanel(values) {
  if (allBlank(values)) return whyBlank();
  if (page.image) return image(shadesOf(values), "The generated image", "image large");
  const line = (column, j) => {
    const gauge = column.categories || isBlank(values[j]) ? null : bar(0, share(values[j], ...columnRanges[j]), "#3f90da");
    return tableRow(column.name, cell(valueText(column, values[j]), gauge));
  };
  return tall(table([], page.columns.map(line)));
}

// asText is the command that generates some values, and then the values, a column to a line.
export function asText(point, values) {
  const line = (value, j) => (page.image ? value : `${page.columns[j].name}\t${page.columns[j].categories?.[value] ?? value}`);
  return `topolearn generate MODEL --at ${point}\n${values.map(line).join(page.image ? "," : "\n")}`;
}

export function unitPanel(unit, shown) {
  const layers = page.layers.filter((layer) => layer.group === "Map" || layer === shown);
  const facts = table(
    [],
    layers.map((layer) => tableRow(layer.name, cell(valueText(layer, layer.values[unit])))),
  );
  const rows = page.rows[unit] ?? [];
  if (allBlank(prototypes[unit])) return [facts, whyBlank()];
  if (!page.image) return [facts, element("h3", {}, "Values"), comparison([{ name: page.typical, values: prototypes[unit] }, ...rows])];
  const figure = (row) =>
    element(
      "figure",
      {},
      image(decoded(row.shades), row.name),
      element("figcaption", {}, element("b", {}, row.label ?? null), element("div", {}, row.name)),
    );
  return [
    element("div", { className: "beside" }, image(shadesOf(prototypes[unit]), page.typical, "image large"), facts),
    element("div", { className: "gallery" }, rows.map(figure)),
  ];
}

// Within a line, the darker cell has the greater value.
export function segmentsPanel({ columns, groups }) {
  const line = (column, j) => {
    const values = groups.map((group) => group.values[j]);
    const ends = range(values);
    const depth = (value) => (column.categories || value === null ? 0 : 0.45 * share(value, ...ends));
    return tableRow(
      column.name,
      values.map((value) => styled(cell(valueText(column, value)), { background: `rgb(63 144 218 / ${depth(value)})` })),
    );
  };
  const across = (name, content) =>
    tableRow(
      name,
      groups.map((group) => cell(content(group))),
    );
  return table(
    ["Segment", ...groups.map((group) => [swatch(group.colour), group.name])],
    [
      across("Rows", (group) => (group.rows ? formatted(group.rows) : "under 5")),
      across("Share", (group) => (group.rows ? percent(group.share) : "–")),
      page.image ? across("Mean image", (group) => (group.shades ? image(decoded(group.shades), `Segment ${group.name}`) : "–")) : null,
      ...(columns ?? []).map(line),
    ],
  );
}
