// Finishes a search that find_candidates split over the units: joins the parts'
// findings, and writes each row's candidates. It does nothing if the rows were
// too many to split. A thread takes one lane of a row.
//
// Floor: reads 256 bytes for each part of a row, and writes 64 bytes a row.
#include "candidates.cuh"

KERNEL join_candidates(const candidates::Finding* findings, int64_t room, int64_t count, int64_t units,
                       const double* largest_norm, double slack, double floor, int64_t want_runners_up,
                       int32_t* lane_candidates, const int32_t* crowded, const int64_t* crowded_count) {
  using namespace candidates;
  if (crowded) count = *crowded_count;
  if (int64_t(blockIdx.x) * block_threads >= count * unit_lanes) return;
  const int64_t parts = parts_of(count, units, room);
  if (parts == 1) return;

  // Past the edge a thread repeats the last row, and drops the result.
  const int64_t turn = thread_number() / unit_lanes, lane = thread_number() % unit_lanes;
  const Finding* own = findings + lesser(turn, count - 1) * parts * unit_lanes + lane;
  Finding all = own[0];
  for (int64_t part = 1; part < parts; part++) {
    const Lowest other = own[part * unit_lanes].lowest;
    all.lowest.take(other.first, other.unit);
    all.lowest.second = fminf(all.lowest.second, other.second);
  }
  const int32_t entry = entry_of(all, {slack, floor}, *largest_norm, want_runners_up);
  if (turn < count) lane_candidates[(crowded ? crowded[turn] : turn) * unit_lanes + lane] = entry;
}
