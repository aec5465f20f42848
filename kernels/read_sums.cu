// Reads one group's integer sums back as a float64 sheet of units x (columns +
// 1), whose last column is the count. counts and slots start at the group's
// first cell.
//
// Floor: reads 8·limbs bytes a column of each cell that has rows, and writes
// the sheet; 2·limbs + 1 float64 operations for each such column.
#include "threads.cuh"

KERNEL read_sums(const int64_t* totals, const int64_t* counts, const int32_t* slots, int64_t units, int64_t columns,
                 const double* scales, int64_t limbs, double limb_step, double* sheet) {
  FOR_EACH(i, units * (columns + 1)) {
    const int64_t unit = i / (columns + 1), column = i % (columns + 1);
    if (column == columns || counts[unit] == 0) {
      sheet[i] = double(counts[unit]);
      continue;
    }
    const int64_t* limb_totals = totals + slots[unit] * limbs * columns + column;
    double total = 0;
    for (int64_t limb = limbs - 1; limb >= 0; limb--) total = total * limb_step + double(limb_totals[limb * columns]);
    sheet[i] = total / scales[column];
  }
}
