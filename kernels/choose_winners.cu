// Ranks each row's candidates by the reference distance, and writes its winner
// and, where the pointers are not null, its runner-up and distance. A team
// takes a row. A lone candidate wins without any float64 arithmetic.
//
// Floor: reads 64 bytes a row; for each candidate that is ranked, the row and
// the prototype, and 3·columns float64 operations.
#include "distance.cuh"
#include "rows.cuh"
#include "search.cuh"

namespace ranking {

struct Ranked {
  double distance = INFINITY;
  int32_t unit = no_unit;

  __device__ bool beats(Ranked other) const {
    return distance < other.distance || (distance == other.distance && unit < other.unit);
  }
};

// Returns a row's only candidate, or a negative number if it has several.
__device__ inline int32_t lone_candidate(const int32_t* lanes) {
  int32_t lone = no_unit;
  for (int lane = 0; lane < unit_lanes; lane++) {
    if (lanes[lane] != no_unit) lone = lone == no_unit ? lanes[lane] : whole_lane;
  }
  return lone;
}

}  // namespace ranking

KERNEL choose_winners(const void* cells, const float* offsets, int64_t columns, const int64_t* batch, int64_t first,
                      int64_t count, const float* prototypes, int64_t units, const int32_t* row_groups,
                      const int32_t* unit_groups, const int32_t* group_scopes, const int32_t* lane_candidates,
                      int32_t* winners, int32_t* runners_up, double* distances) {
  using namespace ranking;
  const Rows rows{cells, offsets, columns};
  FOR_EACH_TEAM(place, count) {
    const int32_t* lanes = lane_candidates + place * unit_lanes;
    const int32_t lone = lone_candidate(lanes);
    if (lone >= 0 && !runners_up && !distances) {
      if (team_member() == 0) winners[place] = lone;
      continue;
    }

    const int64_t row = Selection{batch, first}.row(place);
    const Scope scope = scope_of(row, row_groups, group_scopes);
    Ranked best, second;
    for (int lane = 0; lane < unit_lanes; lane++) {
      if (lanes[lane] == no_unit) continue;
      const bool whole = lanes[lane] == whole_lane;
      const int64_t end = whole ? units : lanes[lane] + 1;
      for (int64_t unit = whole ? lane : lanes[lane]; unit < end; unit += unit_lanes) {
        if (!scope.holds(unit_groups, unit)) continue;
        const float* prototype = prototypes + unit * columns;
        const auto difference = [&](int64_t j) { return double(rows.at(row, j)) - double(prototype[j]); };
        const Ranked next{team_distance(columns, difference), int32_t(unit)};
        if (next.beats(best)) {
          second = best, best = next;
        } else if (next.beats(second)) {
          second = next;
        }
      }
    }
    if (team_member() == 0) {
      winners[place] = best.unit;
      if (runners_up) runners_up[place] = second.unit;
      if (distances) distances[place] = best.distance;
    }
  }
}
