// Moves each of count rows whose winner changed from its old cell's sums, if it
// had one, to its new cell's, as the limbs of backend.FixedPoint. The sums are
// integers, so the order of the atomic additions does not matter. A team takes
// a row.
//
// Floor: reads 8 bytes a row; for a row that moves, the row and two atomic
// additions for each limb that is not 0.
#include "distance.cuh"
#include "rows.cuh"
#include "search.cuh"

KERNEL move_rows(const void* cells, const float* offsets, int64_t columns, int64_t count, const int32_t* row_groups,
                 const int32_t* old_winners, const int32_t* winners, int64_t units, const int32_t* slots,
                 const double* scales, int64_t limbs, double limb_base, int64_t* counts, int64_t* totals,
                 int64_t* moved) {
  const Rows rows{cells, offsets, columns};
  int64_t changes = 0;
  FOR_EACH_TEAM(row, count) {
    if (old_winners[row] == winners[row]) continue;
    const bool leaves = old_winners[row] != no_unit;
    const int64_t to = row_groups[row] * units + winners[row];
    const int64_t from = leaves ? row_groups[row] * units + old_winners[row] : to;
    if (team_member() == 0) {
      changes++;
      atomic_add(&counts[to], 1);
      if (leaves) atomic_add(&counts[from], -1);
    }
    int64_t *gaining = totals + slots[to] * limbs * columns, *losing = totals + slots[from] * limbs * columns;
    for (int64_t column = team_member(); column < columns; column += team_threads) {
      double rest = double(rows.at(row, column)) * scales[column];
      for (int64_t at = column; at < limbs * columns && rest != 0; at += columns) {
        const double whole = rint(rest);
        atomic_add(gaining + at, int64_t(whole));
        if (leaves) atomic_add(losing + at, -int64_t(whole));
        rest = (rest - whole) * limb_base;
      }
    }
  }
  if (changes) atomic_add(moved, changes);
}
