// The twin of exact.Bound, which gives the proof: which units a float32 search
// must hand to the reference distance.
#pragma once
#include "threads.cuh"

struct Bound {
  double slack, floor;

  __device__ float bias(double prototype_norm) const { return float(prototype_norm * (1 - 2 * slack)); }

  __device__ bool holds(double row_norm, double largest_prototype_norm) const {
    constexpr double largest_norm = 0x1p124;
    return row_norm <= largest_norm && largest_prototype_norm <= largest_norm && slack <= 1.0 / 32;
  }

  // A score that no unit exceeds if it is as near as a unit with the given score.
  __device__ float threshold(double score, double row_norm, double largest_prototype_norm) const {
    double g = slack;
    row_norm = row_norm * (1 + 2 * g) + floor;
    double reach = (2 * score + (4 + 2 * g) * row_norm + 2 * floor) * (1 + 11 * g);
    double limit = score + 4 * g * lesser(reach, largest_prototype_norm) + 2 * g * row_norm + 2 * floor;
    return float(limit + fabs(limit) * 0x1p-23);
  }
};
