// find_candidates on tensor cores: scores every unit for every row in packed
// form, and keeps those that the bound of packed.cuh leaves in the running. A
// block takes a tile of rows and walks over the units; no score is stored.
//
// A row with two candidates in one lane is crowded: its place goes on a list for
// find_candidates, whose bound is tighter.
//
// Floor: reads each packed row once and writes 64 bytes a row; 2·rows·units·
// columns float16 operations, or twice as many on bytes.
#include "tiles.cuh"

namespace screening {

// All the shared memory that a kernel may have without asking for more.
constexpr int shared_bytes = 48 << 10;

// The lowest score as a squared distance, and its doubt: for the self-check.
struct Estimate {
  double distance, doubt;
};

struct Problem {
  const uint8_t* rows;
  const RowTerms* terms;
  int64_t row_stride, columns;
  Selection selection;
  int64_t count;

  const uint8_t* lines;
  const float* biases;
  const PrototypeLimits* limits;
  int64_t units;
  const int32_t *row_groups, *unit_groups, *group_scopes;

  int64_t want_runners_up;
  int32_t *lane_candidates, *crowded;
  int64_t* crowded_count;
  Estimate* estimates;

  // Past the edge a tile repeats the last row, and drops the result.
  __device__ int64_t row(int64_t place) const { return selection.row(lesser(place, count - 1)); }
};

// Ranks a finished tile's scores. Each Lowest holds a slot, not yet a unit.
template <class Format, class Sums>
__device__ inline void rank(const Problem& p, int64_t first_place, int32_t first_slot, const Sums& sums,
                            Lowest (&lowest)[Sums::rows]) {
  constexpr int per_band = 2 / Format::lines_per_unit, rounds = Sums::bands * per_band;
  const auto slot = [&](int round) { return int32_t(first_slot + round * unit_lanes + Sums::lane()); };
  float bias[rounds];
#pragma unroll
  for (int round = 0; round < rounds; round++) bias[round] = p.biases[slot(round)];
#pragma unroll
  for (int r = 0; r < Sums::rows; r++) {
    const auto take = [&](int round) {
      lowest[r].take(Format::score(sums.pair(r, round / per_band), round % per_band, bias[round]), slot(round));
    };
    if (!p.group_scopes) {
#pragma unroll
      for (int round = 0; round < rounds; round++) take(round);
      continue;
    }
    const Scope scope = scope_of(p.row(first_place + Sums::row(r)), p.row_groups, p.group_scopes);
    uint32_t allowed = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
      const int32_t unit = unit_in(slot(round));
      allowed |= uint32_t(unit < p.units && scope.holds(p.unit_groups, unit)) << round;
    }
#pragma unroll
    for (int round = 0; round < rounds; round++) {
      if (allowed >> round & 1) take(round);
    }
  }
}

// Writes one row's candidates, given what each of its lanes found.
__device__ inline void conclude(const Problem& p, int64_t place, double slack, const Lowest* lanes) {
  Lowest all;
  float hidden = INFINITY;
#pragma unroll 1
  for (int lane = 0; lane < unit_lanes; lane++) {
    all.take(lanes[lane].first, no_unit);
    hidden = lesser(hidden, lanes[lane].second);
  }
  const PackedBound bound(p.terms[p.row(place)], *p.limits, slack);
  const double threshold = bound.threshold(p.want_runners_up ? lesser(all.second, hidden) : all.first);
  if (p.estimates) p.estimates[place] = {bound.term + all.first, bound.doubt};
  if (hidden <= threshold) {
    p.crowded[atomic_add(p.crowded_count, 1)] = int32_t(place);
    return;
  }
#pragma unroll 1
  for (int lane = 0; lane < unit_lanes; lane++) {
    p.lane_candidates[place * unit_lanes + lane] = lanes[lane].first <= threshold ? unit_in(lanes[lane].unit) : no_unit;
  }
}

template <class Format, int tile_rows, int tile_lines>
__device__ inline void screen(const Problem& p) {
  using Sums = TileSums<Format, tile_rows, tile_lines>;
  using RowCopy = SliceCopy<tile_rows>;
  using LineCopy = SliceCopy<tile_lines>;
  struct Stage {
    Slice<tile_rows> x;
    Slice<tile_lines> w;
  };
  constexpr int stages = shared_bytes / sizeof(Stage), tile_slots = tile_lines / Format::lines_per_unit;
  __shared__ Stage stage[stages];

  const int64_t first_place = int64_t(blockIdx.x) * tile_rows;
  const int slices = int((p.row_stride + slice_bytes - 1) / slice_bytes), line_stride = slices * slice_bytes;
  const int tiles = int((p.units + tile_slots - 1) / tile_slots);
  const uint8_t* own_rows[RowCopy::turns];
#pragma unroll
  for (int turn = 0; turn < RowCopy::turns; turn++) {
    own_rows[turn] = p.rows + p.row(first_place + RowCopy::line(turn)) * p.row_stride;
  }

  // Copies the next slice, if there is one, while doing some work.
  int next_tile = 0, next_slice = 0, next_stage = 0;
  const auto copy_during = [&](auto work) {
    RowCopy x;
    LineCopy w;
    Stage& to = stage[next_stage];
    const bool copying = next_tile < tiles;
    if (copying) {
      const int offset = next_slice * slice_bytes + RowCopy::piece() * sizeof(uint4);
      // Past its end a row repeats its last piece, which meets only zeros.
      x.start(to.x, [&](int turn) { return own_rows[turn] + lesser(offset, int(p.row_stride - sizeof(uint4))); });
      w.start(to.w, [&](int turn) { return p.lines + int64_t(next_tile * tile_lines + LineCopy::line(turn)) * line_stride + offset; });
    }
    if (has_ampere_instructions()) cp_async_commit_group();
    work();
    if (copying) x.finish(to.x), w.finish(to.w);
    if (++next_slice == slices) next_slice = 0, next_tile++;
    if (++next_stage == stages) next_stage = 0;
  };
#pragma unroll 1
  for (int ahead = 1; ahead < stages; ahead++) copy_during([] {});

  Lowest lowest[Sums::rows];
#pragma unroll 1
  for (int tile = 0; tile < tiles; tile++) {
    Sums sums;
#pragma unroll 1
    for (int slice = 0; slice < slices; slice++) {
      if (has_ampere_instructions()) cp_async_wait_group<stages - 2>();
      // After this the oldest stage is whole, and the one before it is free.
      __syncthreads();
      Stage& oldest = stage[next_stage + 1 == stages ? 0 : next_stage + 1];
      copy_during([&] { sums.add(oldest.x, oldest.w); });
    }
    rank<Format>(p, first_place, tile * tile_slots, sums, lowest);
  }

  // The stages now serve to bring each row's lanes together. The odd length
  // spreads the rows over the banks.
  using Lanes = Lowest[unit_lanes + 1];
  static_assert(tile_rows * sizeof(Lanes) <= sizeof stage, "the lanes fit in the stages");
  Lanes* lanes = reinterpret_cast<Lanes*>(stage);
  __syncthreads();
#pragma unroll
  for (int r = 0; r < Sums::rows; r++) lanes[Sums::row(r)][Sums::lane()] = lowest[r];
  __syncthreads();
  if (threadIdx.x < tile_rows && first_place + threadIdx.x < p.count) {
    conclude(p, first_place + threadIdx.x, Format::slack(p.columns), lanes[threadIdx.x]);
  }
}

}  // namespace screening

#define SCREEN(name, Format, tile_rows, tile_lines, blocks)                                                           \
  KERNEL_FOR(blocks)                                                                                                  \
  screen_##name##_##tile_rows##x##tile_lines(                                                                         \
      const uint8_t* rows, const RowTerms* terms, int64_t row_stride, int64_t columns, const int64_t* batch,          \
      int64_t first, int64_t count, const uint8_t* lines, const float* biases, const PrototypeLimits* limits,         \
      int64_t units, const int32_t* row_groups, const int32_t* unit_groups, const int32_t* group_scopes,              \
      int64_t want_runners_up, int32_t* lane_candidates, int32_t* crowded, int64_t* crowded_count,                    \
      screening::Estimate* estimates) {                                                                               \
    screening::screen<Format, tile_rows, tile_lines>(                                                                 \
        {rows, terms, row_stride, columns, {batch, first}, count, lines, biases, limits, units, row_groups,           \
         unit_groups, group_scopes, want_runners_up, lane_candidates, crowded, crowded_count, estimates});            \
  }

// The tiles of package gpu, and how many blocks of each share a multiprocessor.
SCREEN(bytes, Bytes, 64, 128, 2)
SCREEN(bytes, Bytes, 128, 128, 1)
SCREEN(bytes, Bytes, 128, 256, 1)
SCREEN(halves, Halves, 64, 128, 2)
SCREEN(halves, Halves, 128, 128, 1)
SCREEN(halves, Halves, 128, 256, 1)
