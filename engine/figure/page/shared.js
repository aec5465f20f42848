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

// formatted keeps some significant digits, and all those of a whole part. It groups no thousands, since a value may be a year or a code.
export function formatted(value, digits = 4) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e18)) return Number(value.toPrecision(digits)).toExponential();
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

const mostDigits = 15;

// digitsApart is the fewest digits, from four on, that keep unequal values unequal.
function digitsApart(values) {
  const known = values.filter((value) => !isBlank(value));
  const distinct = (digits) => new Set(known.map((value) => formatted(value, digits))).size;
  const all = distinct(mostDigits);
  let digits = 4;
  while (distinct(digits) < all) digits++;
  return digits;
}

// digitsAcross is enough to show a hundred steps from low to high.
export function digitsAcross(low, high) {
  const magnitude = (value) => Math.floor(Math.log10(Math.abs(value)));
  return high > low ? Math.max(4, Math.min(mostDigits, magnitude(Math.max(-low, high)) - magnitude(high - low) + 3)) : 4;
}

export function range(values) {
  const known = values.filter((value) => !isBlank(value));
  return [known.reduce((a, b) => Math.min(a, b), Infinity), known.reduce((a, b) => Math.max(a, b), -Infinity)];
}

export const grouped = (count) => count.toLocaleString("en-GB");

export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (part) => `${(100 * part).toFixed(1)}%`;

// A blank is null in JSON, and NaN among packed numbers.
export const isBlank = (value) => value === null || Number.isNaN(value);

export function valueText(column, value, digits) {
  if (isBlank(value)) return "–";
  return column.categories ? (column.categories[value] ?? "other") : formatted(value, digits);
}

export const share = (value, low, high) => (high > low ? Math.max(0, Math.min(1, (value - low) / (high - low))) : 0.5);

// bar fills a track between two shares of its length.
export function bar(from, to, background) {
  const style = { marginLeft: percent(Math.min(from, to)), width: percent(Math.abs(to - from)), background };
  return element("span", { className: "track" }, styled(element("span", { className: "bar" }), style));
}

// shortened has a long text wrap, and stop after a few lines; pointing at it shows the whole. Anything else stays as it is.
export const shortened = (part) => (typeof part === "string" && part.length > 20 ? element("span", { className: "long", title: part }, part) : part);

export const note = (text) => element("div", { className: "note" }, shortened(text));

export const cell = (...children) => element("td", {}, children.flat().map(shortened));

const headingCell = (scope, heading) => element("th", { scope }, [heading].flat().map(shortened));

export const tableRow = (heading, cells) => element("tr", {}, headingCell("row", heading), cells);

export function table(headings, rows) {
  const head = element(
    "tr",
    {},
    headings.map((heading) => headingCell("col", heading)),
  );
  const whole = element("table", {}, headings.length ? element("thead", {}, head) : null, element("tbody", {}, rows));
  return element("div", { className: "scrolls table", tabIndex: 0 }, whole);
}

// replaceKeepingScroll lets a reader watch one line of a long table while its values change.
export function replaceKeepingScroll(parent, children) {
  const { scrollTop = 0 } = parent.querySelector(".table") ?? {};
  parent.replaceChildren(...children);
  if (scrollTop) parent.querySelector(".table")?.scrollTo({ top: scrollTop });
}

// comparison sets some rows side by side, with a line for each column. A row that is computed says how many digits it needs.
export function comparison(rows) {
  const line = (column, j) => {
    const digits = digitsApart(rows.filter((row) => !row.digits).map((row) => row.values[j]));
    return tableRow(
      column.name,
      rows.map((row) => cell(valueText(column, row.values[j], Math.max(digits, row.digits?.[j] ?? 6)))),
    );
  };
  const heading = (row) => [row.name, row.label ? note(row.label) : null];
  return table(["Column", ...rows.map(heading)], page.columns.map(line));
}

export function decoded(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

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
