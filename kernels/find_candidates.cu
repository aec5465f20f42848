// Scores every unit for every row as bias - 2·x·w in float32, and keeps only
// those that rounding leaves in the running (search.cuh). A block takes 64 rows
// and walks over the units 64 at a time; a thread holds 4 rows x 4 units.
// Given a list of the places that screening found crowded, it takes only those.
//
// Floor: reads each row and prototype once and writes 64 bytes a row;
// 2·rows·units·columns float32 operations.
#include "bound.cuh"
#include "rows.cuh"
#include "search.cuh"

namespace candidates {

constexpr int tile = 64;  // plainTileRows in package gpu
constexpr int depth = unit_lanes;
constexpr int share = tile / unit_lanes;
static_assert(unit_lanes * unit_lanes == block_threads, "a block is a square of threads");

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

}  // namespace candidates

KERNEL find_candidates(const void* cells, const float* offsets, int64_t columns, const int64_t* batch, int64_t first,
                       int64_t count, const float* prototypes, int64_t units, const int32_t* row_groups,
                       const int32_t* unit_groups, const int32_t* group_scopes, const float* biases,
                       const double* largest_norm, double slack, double floor, int64_t want_runners_up,
                       int32_t* lane_candidates, const int32_t* crowded, const int64_t* crowded_count) {
  using namespace candidates;
  // The extra column spreads a warp's stores over the banks.
  __shared__ float x_tile[depth][tile + 1], w_tile[depth][tile + 1];

  if (crowded) count = *crowded_count;
  if (int64_t(blockIdx.x) * tile >= count) return;
  const auto place_of = [&](int64_t turn) { return crowded ? crowded[turn] : turn; };

  const Rows rows{cells, offsets, columns};
  const int lane = threadIdx.x % unit_lanes, line = threadIdx.x / unit_lanes;
  const int64_t first_turn = int64_t(blockIdx.x) * tile + line;

  // Past the edge a thread repeats the last row or unit, and drops the result.
  int64_t row[share];
  Scope scope[share];
  Lowest lowest[share];
  float norm[share] = {};
#pragma unroll
  for (int r = 0; r < share; r++) {
    row[r] = Selection{batch, first}.row(place_of(lesser(first_turn + r * unit_lanes, count - 1)));
    scope[r] = scope_of(row[r], row_groups, group_scopes);
  }

  for (int64_t first_unit = 0; first_unit < units; first_unit += tile) {
    float dot[share][share] = {};
    for (int64_t first_column = 0; first_column < columns; first_column += depth) {
      const int64_t column = first_column + lane;
#pragma unroll
      for (int r = 0; r < share; r++) {
        const int slot = line + r * unit_lanes;
        const int64_t unit = lesser(first_unit + slot, units - 1);
        const float x = column < columns ? rows.at(row[r], column) : 0;
        x_tile[lane][slot] = x;
        w_tile[lane][slot] = column < columns ? prototypes[unit * columns + column] : 0;
        if (first_unit == 0) norm[r] = fmaf(x, x, norm[r]);
      }
      __syncthreads();
#pragma unroll 4
      for (int k = 0; k < depth; k++) {
#pragma unroll
        for (int r = 0; r < share; r++) {
#pragma unroll
          for (int u = 0; u < share; u++) {
            dot[r][u] = fmaf(x_tile[k][line + r * unit_lanes], w_tile[k][lane + u * unit_lanes], dot[r][u]);
          }
        }
      }
      __syncthreads();
    }
#pragma unroll
    for (int u = 0; u < share; u++) {
      const int64_t unit = first_unit + lane + u * unit_lanes;
#pragma unroll
      for (int r = 0; r < share; r++) {
        if (unit < units && scope[r].holds(unit_groups, unit)) {
          lowest[r].take(fmaf(-2.0f, dot[r][u], biases[unit]), int32_t(unit));
        }
      }
    }
  }

  const Bound bound{slack, floor};
#pragma unroll
  for (int r = 0; r < share; r++) {
    // The runner-up is as near as one of the two units with the lowest scores,
    // and the threshold grows with the score, so the second's covers both.
    const float score = lowest_of_row(lowest[r], want_runners_up), row_norm = sum_of_row(norm[r]);
    const float threshold = bound.threshold(score, row_norm, *largest_norm);
    int32_t candidate = lowest[r].first <= threshold ? lowest[r].unit : no_unit;
    if (lowest[r].second <= threshold || !bound.holds(row_norm, *largest_norm)) candidate = whole_lane;
    const int64_t turn = first_turn + r * unit_lanes;
    if (turn < count) lane_candidates[place_of(turn) * unit_lanes + lane] = candidate;
  }
}
