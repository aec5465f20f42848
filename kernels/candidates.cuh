// What find_candidates and join_candidates share: how a search of few rows is
// split over the units, and how a row's scores become its candidates.
#pragma once
#include "bound.cuh"
#include "search.cuh"

namespace candidates {

constexpr int tile = 64;  // plainTile in package gpu
constexpr int64_t most_parts = 16;  // mostParts in package gpu

// What one lane of a row found among some of the units.
struct Finding {
  Lowest lowest;
  // The squares of this lane's columns, which only the first part sums.
  float norm = 0;
};
static_assert(sizeof(Finding) == 16, "findingBytes in package gpu");

__device__ inline int64_t tiles_of(int64_t count) { return (count + tile - 1) / tile; }

// How many blocks share the units for each tile of rows, if there is room for
// the findings of so many blocks. The count of crowded rows is known only here.
__device__ inline int64_t parts_of(int64_t rows, int64_t units, int64_t room) {
  return greater<int64_t>(1, lesser(lesser(tiles_of(units), int64_t(most_parts)), room / tiles_of(rows)));
}

// The lowest score of a row over all its lanes, or the second lowest.
__device__ inline float lowest_of_row(Lowest lane, bool want_second) {
  float first = lane.first, second = lane.second;
  for (int apart = unit_lanes / 2; apart > 0; apart /= 2) {
    float other_first = __shfl_xor_sync(whole_warp, first, apart);
    float other_second = __shfl_xor_sync(whole_warp, second, apart);
    second = lesser(lesser(second, other_second), greater(first, other_first));
    first = lesser(first, other_first);
  }
  return want_second ? second : first;
}

__device__ inline float sum_of_row(float lane) {
  for (int apart = unit_lanes / 2; apart > 0; apart /= 2) lane += __shfl_xor_sync(whole_warp, lane, apart);
  return lane;
}

// Returns a lane's entry, given its finding among all the units. A whole warp calls it together.
__device__ inline int32_t entry_of(Finding lane, Bound bound, double largest_norm, bool want_runners_up) {
  // The runner-up is as near as one of the two units with the lowest scores,
  // and the threshold grows with the score, so the second's covers both.
  const float score = lowest_of_row(lane.lowest, want_runners_up), row_norm = sum_of_row(lane.norm);
  const float threshold = bound.threshold(score, row_norm, largest_norm);
  if (lane.lowest.second <= threshold || !bound.holds(row_norm, largest_norm)) return whole_lane;
  return lane.lowest.first <= threshold ? lane.lowest.unit : no_unit;
}

}  // namespace candidates
