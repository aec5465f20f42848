// This repeats stm.Model.Generate; the browser test holds the two together.
import { decoded, isBlank, page } from "./shared.js";

function unpacked({ size, width, bytes }) {
  const values = new (size === 4 ? Float32Array : Float64Array)(decoded(bytes).buffer);
  return Array.from({ length: values.length / width }, (_, unit) => values.subarray(unit * width, (unit + 1) * width));
}

const linear = unpacked(page.generator.prototypes);
const scaled = page.generator.scaled && unpacked(page.generator.scaled);

export const shape = [page.grid.rows, page.grid.columns, page.grid.layers ?? 1].slice(0, page.grid.layers > 1 ? 3 : 2);

export function pointOf(unit) {
  const [, columns, layers = 1] = shape;
  return [Math.floor(unit / layers / columns), Math.floor(unit / layers) % columns, unit % layers].slice(0, shape.length);
}

export const shift = (row) => (page.grid.hex ? Math.abs(row - 2 * Math.round(row / 2)) / 2 : 0);

function squaredDistance(from, to) {
  let total = 0;
  for (const [axis, length] of shape.entries()) {
    let way = to[axis] - from[axis] + (axis === 1 ? shift(to[0]) - shift(from[0]) : 0);
    if (page.grid.torus) way -= length * Math.round(way / length);
    total += way * way * (axis === 0 && page.grid.hex ? 0.75 : 1);
  }
  return total;
}

// blend is a weighted mean, which leaves out the values that are redacted.
function blend(rows, weights) {
  const sum = new Float64Array(rows[0].length);
  const total = new Float64Array(rows[0].length);
  for (const [unit, row] of rows.entries()) {
    // A smaller weight is lost in the rounding of the sum.
    if (weights[unit] < 1e-30) continue;
    for (let j = 0; j < sum.length; j++) {
      if (isBlank(row[j])) continue;
      sum[j] += weights[unit] * row[j];
      total[j] += weights[unit];
    }
  }
  return sum.map((value, j) => value / total[j]);
}

// letOut undoes the drawing in of wild values.
function letOut(drawn) {
  const features = drawn.slice();
  for (const { feature, knee, width } of page.generator.tails ?? []) {
    const past = (drawn[feature] - knee) / width;
    if (past > 0) features[feature] = knee + width * Math.expm1(past);
  }
  return features;
}

// fromLogicle repeats logicle.Curve.Value.
function fromLogicle({ zero, rate, ratio, unit }, place) {
  const s = rate * Math.abs(place - zero);
  return Math.sign(place - zero) * unit * (Math.expm1(s) - ratio * ratio * Math.expm1(-s / ratio));
}

// restored undoes the transforms, and gives a categorical column its strongest category.
function restored(drawn) {
  const features = letOut(drawn);
  const values = [];
  for (let at = 0; at < features.length; ) {
    const count = page.columns?.[values.length].categories?.length;
    const transform = page.generator.transforms[values.length];
    if (isBlank(features[at])) {
      values.push(NaN);
    } else if (count) {
      const strengths = features.slice(at, at + count);
      const strongest = Math.max(...strengths);
      values.push(strongest > 0 ? strengths.indexOf(strongest) : -1);
    } else if (transform?.function === "logicle") {
      values.push(fromLogicle(page.generator.logicles[values.length], features[at]));
    } else if (transform) {
      values.push(transform.function === "log1p" ? Math.expm1(features[at]) : Math.sinh(features[at]) * transform.cofactor);
    } else {
      values.push(features[at]);
    }
    at += count ?? 1;
  }
  return values;
}

export const prototypes = linear.map(restored);

export const allBlank = (values) => values.every(isBlank);

export function generate(point) {
  const { smoothing, origin } = page.generator;
  const weights = linear.map((_, unit) => Math.exp(-squaredDistance(point, pointOf(unit)) / (2 * smoothing ** 2)));
  const nearest = linear[weights.indexOf(weights.reduce((a, b) => Math.max(a, b)))];
  const features = blend(linear, weights).map((value, j) => (isBlank(nearest[j]) ? NaN : value));
  if (!scaled) return restored(features);
  const length = Math.sqrt(blend(scaled, weights).reduce((sum, value) => sum + value * value, 0)) || 1;
  return restored(features.map((value, j) => origin[j] + (value - origin[j]) / length));
}
