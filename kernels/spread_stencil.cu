// Spreads the sheets of some groups, cells x width in all, by a backend.Stencil,
// from the cells that have rows. extent_1 and extent_2 are its last two extents.
// Given the groups' weights, it writes 0 where a group has none.
//
// Floor: reads and writes 8·cells·width bytes; 2·width float64 operations for
// each pair of a group's cells, one with rows and one with weight.
#include "threads.cuh"

KERNEL spread_stencil(const double* sheets, int64_t cells, int64_t width, int64_t units, const int32_t* positions,
                      int64_t extent_1, int64_t extent_2, const double* weights, const int64_t* counts,
                      const double* group_weights, double* spread) {
  FOR_EACH(i, cells * width) {
    const int64_t cell = i / width, first_cell = cell - cell % units;
    const bool wanted = !group_weights || group_weights[cell] != 0;
    const int32_t* here = positions + 3 * (cell - first_cell);
    const double* column = sheets + first_cell * width + i % width;
    double sum = 0;
    for (int64_t from = 0; wanted && from < units; from++) {
      if (counts[first_cell + from] == 0) continue;
      const int32_t* there = positions + 3 * from;
      const int64_t offset =
          (gap(here[0], there[0]) * extent_1 + gap(here[1], there[1])) * extent_2 + gap(here[2], there[2]);
      sum += weights[offset] * column[from * width];
    }
    spread[i] = sum;
  }
}
