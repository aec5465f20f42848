// Scores every unit for every row as bias - 2·x·w in float32, and keeps only
// those that rounding leaves in the running (search.cuh). A block takes 64 rows
// and walks over the units 64 at a time; a thread holds 4 rows x 4 units.
// Given a list of the places that screening found crowded, it takes only those.
//
// Few rows would leave most of the card idle, so several blocks then share a
// tile's units, and leave their findings for join_candidates.
//
// Floor: reads each row and prototype once and writes 64 bytes a row;
// 2·rows·units·columns float32 operations.
#include "candidates.cuh"
#include "rows.cuh"

namespace candidates {

constexpr int depth = unit_lanes;
constexpr int share = tile / unit_lanes;
static_assert(unit_lanes * unit_lanes == block_threads, "a block is a square of threads");

}  // namespace candidates

KERNEL find_candidates(const void* cells, const float* offsets, int64_t columns, const int64_t* batch, int64_t first,
                       int64_t count, const float* prototypes, int64_t units, const int32_t* row_groups,
                       const int32_t* unit_groups, const int32_t* group_scopes, const float* biases,
                       const double* largest_norm, double slack, double floor, int64_t want_runners_up,
                       int32_t* lane_candidates, const int32_t* crowded, const int64_t* crowded_count,
                       candidates::Finding* findings, int64_t room) {
  using namespace candidates;
  // The extra column spreads a warp's stores over the banks.
  __shared__ float x_tile[depth][tile + 1], w_tile[depth][tile + 1];

  if (crowded) count = *crowded_count;
  if (count == 0) return;
  const int parts = int(parts_of(count, units, room)), part = blockIdx.x % parts;
  const int64_t tile_start = int64_t(blockIdx.x / parts) * tile;
  if (tile_start >= count) return;
  const auto place_of = [&](int64_t turn) { return crowded ? crowded[turn] : turn; };

  const Rows rows{cells, offsets, columns};
  const int lane = threadIdx.x % unit_lanes, line = threadIdx.x / unit_lanes;
  const int64_t first_turn = tile_start + line;

  // Past the edge a thread repeats the last row or unit, and drops the result.
  int64_t row[share];
  Scope scope[share];
  Finding found[share];
#pragma unroll
  for (int r = 0; r < share; r++) {
    row[r] = Selection{batch, first}.row(place_of(lesser(first_turn + r * unit_lanes, count - 1)));
    scope[r] = scope_of(row[r], row_groups, group_scopes);
  }

  for (int64_t first_unit = part * tile; first_unit < units; first_unit += parts * tile) {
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
        if (first_unit == 0) found[r].norm = fmaf(x, x, found[r].norm);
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
          found[r].lowest.take(fmaf(-2.0f, dot[r][u], biases[unit]), int32_t(unit));
        }
      }
    }
  }

#pragma unroll
  for (int r = 0; r < share; r++) {
    const int64_t turn = first_turn + r * unit_lanes;
    if (parts > 1) {
      if (turn < count) findings[(turn * parts + part) * unit_lanes + lane] = found[r];
      continue;
    }
    const int32_t entry = entry_of(found[r], {slack, floor}, *largest_norm, want_runners_up);
    if (turn < count) lane_candidates[place_of(turn) * unit_lanes + lane] = entry;
  }
}
