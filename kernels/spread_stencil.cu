// Spreads a sheet of units x width by a backend.Stencil, from the units that
// have rows in this group. extent_1 and extent_2 are its last two extents.
//
// Floor: reads and writes 8·units·width bytes; 2·units·width float64
// operations for each unit that has rows.
#include "threads.cuh"

KERNEL spread_stencil(const double* sheet, int64_t units, int64_t width, const int64_t* counts,
                      const int32_t* positions, int64_t extent_1, int64_t extent_2, const double* weights,
                      double* spread) {
  FOR_EACH(i, units * width) {
    const int32_t* here = positions + 3 * (i / width);
    const double* column = sheet + i % width;
    double sum = 0;
    for (int64_t from = 0; from < units; from++) {
      if (counts[from] == 0) continue;
      const int32_t* there = positions + 3 * from;
      const int64_t offset =
          (gap(here[0], there[0]) * extent_1 + gap(here[1], there[1])) * extent_2 + gap(here[2], there[2]);
      sum += weights[offset] * column[from * width];
    }
    spread[i] = sum;
  }
}
