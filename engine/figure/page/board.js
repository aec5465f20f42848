// The map on its canvas. Places are in cells from its top left corner.
import { allBlank, prototypes, shape, shift } from "./generate.js";
import { byId, image, page, shadesOf, share } from "./shared.js";

const pairs = (flat) => Array.from({ length: flat.length / 2 }, (_, k) => [flat[2 * k], flat[2 * k + 1]]);

export const centres = pairs(page.board.centres);
export const canvas = byId("board");
export const blank = "#eceef1";
const ink = "#1b1f24";
const outline = pairs(page.board.outline);
const rowHeight = page.grid.hex ? Math.sqrt(3) / 2 : 1;
// ground holds the painted layer, so that moving the marker repaints nothing else.
const ground = document.createElement("canvas");
let pixelsPerCell = 1;

export function placeOf([row, column, layer = 0]) {
  return [centres[0][0] + column + shift(row) + Math.round(layer) * (shape[1] + 1), centres[0][1] + row * rowHeight];
}

export function pointAt([x, y]) {
  const row = Math.max(0, Math.min(shape[0] - 1, (y - centres[0][1]) / rowHeight));
  const layer = Math.max(0, Math.min((shape[2] ?? 1) - 1, Math.floor((x + 0.5) / (shape[1] + 1))));
  return [row, x - placeOf([row, 0, layer])[0], layer].slice(0, shape.length);
}

export function unitAt([x, y], among = [...centres.keys()]) {
  const far = (unit) => (centres[unit][0] - x) ** 2 + (centres[unit][1] - y) ** 2;
  return among.reduce((nearest, unit) => (far(unit) < far(nearest) ? unit : nearest));
}

export function placeUnder({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return [((clientX - box.left) / box.width) * page.board.width, ((clientY - box.top) / box.height) * page.board.height];
}

function colourOf(layer, unit) {
  const value = layer.values?.[unit] ?? null;
  if (value === null) return blank;
  if (layer.categories) return layer.colours[value];
  return page.ramp[Math.round(share(value, layer.low, layer.high) * (page.ramp.length - 1))];
}

const corners = (unit) => outline.map(([x, y]) => [(centres[unit][0] + x) * pixelsPerCell, (centres[unit][1] + y) * pixelsPerCell]);

function trace(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.closePath();
}

function stroke(pen, strokeStyle, lineWidth) {
  Object.assign(pen, { strokeStyle, lineWidth }).stroke();
}

function ring(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x * pixelsPerCell, y * pixelsPerCell, radius, 0, 2 * Math.PI);
  stroke(pen, ink, 0.6 * radius);
  stroke(pen, "white", 0.3 * radius);
}

function paintTiles(pen) {
  const longer = Math.max(page.image.width, page.image.height);
  const side = pixelsPerCell * (page.grid.hex ? 0.68 : 0.88);
  const [width, height] = [(side * page.image.width) / longer, (side * page.image.height) / longer];
  pen.imageSmoothingEnabled = side * devicePixelRatio < 2 * longer;
  pen.fillStyle = blank;
  for (const [unit, [x, y]] of centres.entries()) {
    const box = [x * pixelsPerCell - width / 2, y * pixelsPerCell - height / 2, width, height];
    if (allBlank(prototypes[unit])) pen.fillRect(...box);
    else pen.drawImage(image(shadesOf(prototypes[unit]), ""), ...box);
  }
}

function paintBorders(pen, layer) {
  pen.beginPath();
  for (const [unit, neighbours] of page.board.across.entries()) {
    for (const [side, other] of neighbours.entries()) {
      if (other < unit || layer.values[other] === layer.values[unit]) continue;
      pen.moveTo(...corners(unit)[side]);
      pen.lineTo(...corners(unit)[(side + 1) % outline.length]);
    }
  }
  stroke(pen, layer.tiles ? "white" : ink, Math.min(2, pixelsPerCell / 12));
}

function paintNames(pen, layer) {
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const { name, x, y, room } of layer.plates ?? []) {
    const width = pen.measureText(name).width + 6;
    if (width > room * pixelsPerCell || (pixelsPerCell < 16 && room < 3)) continue;
    pen.fillStyle = "white";
    pen.fillRect(x * pixelsPerCell - width / 2, y * pixelsPerCell - 8, width, 16);
    pen.fillStyle = ink;
    pen.fillText(name, x * pixelsPerCell, y * pixelsPerCell + 0.5);
  }
}

export function paintLayer(layer) {
  const { width, height } = page.board;
  // On a phone the map shares the screen with what the marker generates.
  const tallest = Math.max(280, (matchMedia("(min-width: 56rem)").matches ? 0.68 : 0.52) * innerHeight);
  // A hidden frame has no width, and a canvas of none cannot be drawn.
  pixelsPerCell = Math.min(Math.max(1, canvas.parentElement.clientWidth) / width, tallest / height, 140);
  for (const surface of [canvas, ground]) {
    surface.width = Math.ceil(width * pixelsPerCell * devicePixelRatio);
    surface.height = Math.ceil(height * pixelsPerCell * devicePixelRatio);
    surface.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
  }
  Object.assign(canvas.style, { width: `${width * pixelsPerCell}px`, height: `${height * pixelsPerCell}px` });
  const pen = ground.getContext("2d");
  for (const unit of centres.keys()) {
    trace(pen, corners(unit));
    pen.fillStyle = colourOf(layer, unit);
    pen.fill();
    stroke(pen, pixelsPerCell >= 12 && !layer.tiles ? "white" : pen.fillStyle, 0.6);
  }
  if (layer.tiles) paintTiles(pen);
  if (layer.categories) paintBorders(pen, layer);
  if (layer.anchored) for (const anchor of pairs(page.anchors)) ring(pen, anchor, 5);
  if (!layer.tiles) paintNames(pen, layer);
}

// paintMarks outlines a unit, and puts the marker at a place if there is one.
export function paintMarks(unit, place) {
  const pen = canvas.getContext("2d");
  const whole = [0, 0, ground.width / devicePixelRatio, ground.height / devicePixelRatio];
  pen.clearRect(...whole);
  pen.drawImage(ground, ...whole);
  trace(pen, corners(unit));
  stroke(pen, ink, 4);
  stroke(pen, "white", 1.5);
  if (place) ring(pen, place, 11);
}
