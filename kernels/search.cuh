// What a search hands to choose_winners.
//
// Units are dealt into lanes. For each row and lane there is one entry: the
// lane's only candidate, no_unit, or whole_lane for all of the units l, l + 16,
// l + 32 and so on. A row's winner is among its candidates, so near ties cost
// more time and never overflow a list.
#pragma once
#include "threads.cuh"

constexpr int unit_lanes = 16;  // unitLanes in package gpu
constexpr int32_t no_unit = -1;
constexpr int32_t whole_lane = -2;

// The two lowest scores seen, and the unit of the first.
struct Lowest {
  float first = INFINITY, second = INFINITY;
  int32_t unit = no_unit;

  __device__ void take(float score, int32_t from) {
    second = fminf(second, fmaxf(first, score));
    if (score < first) unit = from;
    first = fminf(first, score);
  }
};

// Which rows a launch searches: a batch, or else consecutive rows from first.
struct Selection {
  const int64_t* batch;
  int64_t first;

  __device__ int64_t row(int64_t i) const { return batch ? batch[i] : first + i; }
};

// The units that a row may choose from.
struct Scope {
  enum Kind : int32_t { all_units, own_group, other_groups };  // backend.Scope
  int32_t kind;
  int32_t group;

  __device__ bool holds(const int32_t* unit_groups, int64_t unit) const {
    return kind == all_units || (unit_groups[unit] == group) == (kind == own_group);
  }
};

// group_scopes holds a Kind for each group of rows; null is all_units.
__device__ inline Scope scope_of(int64_t row, const int32_t* row_groups, const int32_t* group_scopes) {
  if (!group_scopes) return {Scope::all_units, 0};
  return {group_scopes[row_groups[row]], row_groups[row]};
}
