// The form in which tensor cores see the points and queries of a
// backend.NeighbourSession, and the bound that makes a search on them exact.
//
// With z = From + Offset, a point u has the power shift + (|u|² + lift) - 2·z·u,
// where shift = From·(From + 2·Offset). Packing rounds z to z' and u to u', and
// measures in float64 how far each moved. The screen's score is
//
//   bias + factor·(a product on tensor cores),  bias = |u|² + lift in float32,
//
// and z·u - z'·u' = (z - z')·u + z'·(u - u'). So with the roundings of float32
// and float64, a power lies within some doubt of shift + score. Unlike the bound
// of packed.cuh this grows only with |z|, and z often lies far outside the points.
#pragma once
#include "packed.cuh"

// The screen keeps only the lowest score of each group of consecutive points.
constexpr int group_points = 8;  // groupPoints in package gpu
constexpr int tile_points = group_points * unit_lanes;

// Values within ±1 are packed as this many times themselves, near the top of float16's range.
constexpr double packed_unit = 0x1p15;

// The line of a point, such that one thread scores the whole of a group.
__device__ inline int64_t line_of_point(int64_t point) {
  const int64_t group = point % tile_points / group_points, member = point % group_points;
  return point / tile_points * tile_points + member / 2 * band_lines + 2 * group + member % 2;
}

// The largest |u| and |u - u'| of any point.
struct PointLimits {
  double length, drift;
};

struct QueryTerms {
  double factor, shift, doubt;
};

// A query as the host sends it: these numbers, and then From and Offset.
struct Query {
  static constexpr int head = 3;  // queryHead in package gpu
  double level;
  int most;
  int32_t skip;
  const double *from, *offset;

  __device__ Query(const double* queries, int64_t index, int64_t columns) {
    const double* values = queries + index * (head + 2 * columns);
    level = values[0];
    most = int(values[1]);
    skip = int32_t(values[2]);
    from = values + head;
    offset = from + columns;
  }
};
