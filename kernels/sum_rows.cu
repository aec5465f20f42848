// Adds count rows from first on, as the limbs of backend.FixedPoint, to the
// totals of their cells. slots gives a cell's place in totals. The sums are
// integers, so the order of the atomic additions does not matter.
//
// Floor: reads each row once; an atomic addition for each limb that is not 0.
#include "rows.cuh"

KERNEL sum_rows(const void* cells, const float* offsets, int64_t columns, int64_t first, int64_t count,
                const int32_t* row_groups, const int32_t* winners, int64_t units, const int64_t* slots,
                const double* scales, int64_t limbs, double limb_base, int64_t* totals) {
  const Rows rows{cells, offsets, columns};
  FOR_EACH(i, count * columns) {
    const int64_t row = first + i / columns, column = i % columns;
    int64_t* total = totals + slots[row_groups[row] * units + winners[row]] * limbs * columns + column;
    double rest = double(rows.at(row, column)) * scales[column];
    for (int64_t limb = 0; limb < limbs; limb++) {
      const double whole = rint(rest);
      if (whole != 0) atomic_add(total + limb * columns, int64_t(whole));
      rest = (rest - whole) * limb_base;
    }
  }
}
