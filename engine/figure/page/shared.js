export const byId = (id) => document.getElementById(id);

export const page = JSON.parse(byId("data").textContent);

// Children are nodes or plain text, so that no name from the data is ever read as markup.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}

export function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

export const swatch = (background) => styled(element("span", { className: "swatch" }), { background });

export function formatted(value) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return value.toExponential(2);
  return value.toLocaleString("en-GB", size >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
}

export const percent = (part) => `${(100 * part).toFixed(1)}%`;

// A blank is null in JSON, and NaN among packed numbers.
export const isBlank = (value) => value === null || Number.isNaN(value);

export function valueText(column, value) {
  if (isBlank(value)) return "–";
  return column.categories ? (column.categories[value] ?? "other") : formatted(value);
}

export const share = (value, low, high) => (high > low ? Math.max(0, Math.min(1, (value - low) / (high - low))) : 0.5);

// bar fills a track between two shares of its length.
export function bar(from, to, background) {
  const style = { marginLeft: percent(Math.min(from, to)), width: percent(Math.abs(to - from)), background };
  return element("span", { className: "track" }, styled(element("span", { className: "bar" }), style));
}

export const cell = (...children) => element("td", {}, ...children);

export const tableRow = (heading, cells) => element("tr", {}, element("th", { scope: "row" }, heading), cells);

export function table(headings, rows) {
  const head = element(
    "tr",
    {},
    headings.map((heading) => element("th", { scope: "col" }, heading)),
  );
  const whole = element("table", {}, headings.length ? element("thead", {}, head) : null, element("tbody", {}, rows));
  return element("div", { className: "scrolls", tabIndex: 0 }, whole);
}

// tall keeps a long table from pushing the rest of the page away.
export function tall(scroller) {
  scroller.classList.add("tall");
  return scroller;
}

// comparison sets some rows side by side, with a line for each column.
export function comparison(rows) {
  const line = (column, j) =>
    tableRow(
      column.name,
      rows.map((row) => cell(valueText(column, row.values[j]))),
    );
  const heading = (row) => [row.name, row.label ? element("div", { className: "note" }, row.label) : null];
  return tall(table(["Column", ...rows.map(heading)], page.columns.map(line)));
}

export const decoded = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

export const shadesOf = (values) => values.map((value) => Math.round(255 * share(value, page.image.low, page.image.high)));

export function image(shades, description, className = "image") {
  const { width, height, channels, planar } = page.image;
  const pixels = new ImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) {
      const shown = channels >= 3 ? channel : 0;
      pixels.data[4 * pixel + channel] = shades[planar ? shown * width * height + pixel : pixel * channels + shown];
    }
    pixels.data[4 * pixel + 3] = 255;
  }
  const canvas = element("canvas", { width, height, className, role: "img", ariaLabel: description });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}
