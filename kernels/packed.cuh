// The two forms in which tensor cores see rows and prototypes, and the bound
// that makes a search on them exact.
//
// Packing rounds a row x to x' and a prototype w to w', and measures in float64
// how far each moved, so no range or rounding rule has to be assumed. Then
//
//   |x' - w'|² = term(x') + score,  score = |w'|² - 2·(a product on tensor cores)
//
// to within doubt = slack·(term(x') + max |w'|²). By the triangle inequality,
// |x - w| lies within drift = |x - x'| + max |w - w'| of |x' - w'|. So a unit
// that is as near as one with score s has |x' - w'| <= √(term + s + doubt) +
// 2·drift, which limits its own score. Only those units are candidates.
#pragma once
#include "instructions.cuh"
#include "search.cuh"

struct RowTerms {
  double term, drift;
};

// The largest |w'|² and |w - w'| of any prototype.
struct PrototypeLimits {
  double norm, drift;
};

struct PackedBound {
  double term, doubt, drift;

  __device__ PackedBound(RowTerms row, PrototypeLimits limits, double slack)
      : term(row.term), doubt(slack * (row.term + limits.norm)), drift(row.drift + limits.drift) {}

  __device__ double threshold(float score) const {
    // The last factor covers float64's rounding, here and in the reference distance.
    const double reach = (sqrt(greater(0.0, term + score + doubt)) + 2 * drift) * (1 + 0x1p-30);
    return reach * reach - term + doubt;
  }
};

// Packed prototypes are lines of a matrix, in bands of 32. Lines 2l and 2l + 1
// of every band are scored by lane l of a row, which keeps one candidate.
constexpr int band_lines = 2 * unit_lanes;

// Slot s belongs to lane s mod 16. Each round of slots is rotated, so that units
// which touch on a grid 16 or 32 wide do not share a lane.
__device__ inline int32_t unit_in(int32_t slot) {
  const uint32_t round = uint32_t(slot) / unit_lanes;
  return int32_t(round * unit_lanes + (uint32_t(slot) + 5 * round) % unit_lanes);
}

// Images. A row is its own bytes b. A prototype, moved by the same offsets, is
// rounded to a 16-bit number of steps above -128, and takes two lines: its high
// and its low bytes. The products are exact integers.
struct Bytes {
  using Sum = int32_t;
  static constexpr int lines_per_unit = 2;
  static constexpr double least = -128, step = 1.0 / 128;

  // Five roundings to float32, each of a value under 2·(term + |w'|²).
  __device__ static double slack(int64_t) { return 0x1p-20; }

  __device__ static int64_t line_of(int64_t slot) { return 2 * slot; }

  __device__ static float score(const Sum* pair, int, float bias) {
    return fmaf(float(-2 * 256 * step), float(pair[0]), fmaf(float(-2 * step), float(pair[1]), bias));
  }

  __device__ static void multiply(Sum (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
    if (has_ampere_instructions()) return mma_m16n8k32(c, a, b0, b1);
    mma_m8n8k16(c[0], c[1], a[0], b0);
    mma_m8n8k16(c[2], c[3], a[1], b0);
    mma_m8n8k16(c[0], c[1], a[2], b1);
    mma_m8n8k16(c[2], c[3], a[3], b1);
  }
};

// Other data, times a power of two, as float16. No operand is subnormal, so a
// product is exact in float32, and no sum overflows or underflows.
struct Halves {
  using Sum = float;
  static constexpr int lines_per_unit = 1;

  // NVIDIA promises float32 sums, but no order or rounding. This allows each
  // addition to truncate twice, and gpu.Open tests it on the card at hand.
  __device__ static double slack(int64_t columns) { return double(columns + 16) * 0x1p-22; }

  __device__ static int64_t line_of(int64_t slot) {
    return slot / band_lines * band_lines + 2 * (slot % unit_lanes) + slot / unit_lanes % 2;
  }

  __device__ static float score(const Sum* pair, int which, float bias) { return fmaf(-2.0f, pair[which], bias); }

  __device__ static void multiply(Sum (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
    if (has_ampere_instructions()) return mma_m16n8k16(c, a, b0, b1);
    mma_m16n8k8(c, a[0], a[1], b0);
    mma_m16n8k8(c, a[2], a[3], b1);
  }

  // Stores a float16 near value, and returns it.
  __device__ static double store(double value, uint16_t& half) {
    constexpr double smallest = 0x1p-14, largest = 65504;
    constexpr uint32_t dropped_bits = 13, exponent_shift = (127 - 15) << 10;
    half = 0;
    if (fabs(value) < smallest) return 0;
    const uint32_t size = (__float_as_uint(float(lesser(fabs(value), largest))) + (1 << (dropped_bits - 1))) >> dropped_bits;
    half = uint16_t((value < 0 ? 0x8000 : 0) | (size - exponent_shift));
    return copysign(double(__uint_as_float(size << dropped_bits)), value);
  }
};
