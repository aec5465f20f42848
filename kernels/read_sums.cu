// Reads some groups' integer sums back as float64 sheets, cells x (columns + 1)
// in all, whose last column is the count. counts and slots start at the first
// group's first cell.
//
// Floor: reads 8·limbs bytes a column of each cell that has rows, and writes
// the sheets; 2·limbs + 1 float64 operations for each such column.
#include "threads.cuh"

KERNEL read_sums(const int64_t* totals, const int64_t* counts, const int32_t* slots, int64_t cells, int64_t columns,
                 const double* scales, int64_t limbs, double limb_step, double* sheets) {
  FOR_EACH(i, cells * (columns + 1)) {
    const int64_t cell = i / (columns + 1), column = i % (columns + 1);
    if (column == columns || counts[cell] == 0) {
      sheets[i] = double(counts[cell]);
      continue;
    }
    const int64_t* limb_totals = totals + slots[cell] * limbs * columns + column;
    double total = 0;
    for (int64_t limb = limbs - 1; limb >= 0; limb--) total = total * limb_step + double(limb_totals[limb * columns]);
    sheets[i] = total / scales[column];
  }
}
