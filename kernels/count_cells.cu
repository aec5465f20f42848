// Records the new winners of count rows from first on, and adds to the number
// of rows that moved and to the rows in each cell (group·units + winner).
//
// Floor: reads 12 bytes and writes up to 4 a row; one atomic addition a row.
#include "threads.cuh"

KERNEL count_cells(const int32_t* found, int64_t first, int64_t count, const int32_t* row_groups, int64_t units,
                   int32_t* winners, int64_t* cell_counts, int64_t* moved) {
  int64_t changes = 0;
  FOR_EACH(place, count) {
    const int64_t row = first + place;
    changes += winners[row] != found[place];
    winners[row] = found[place];
    atomic_add(&cell_counts[row_groups[row] * units + found[place]], 1);
  }
  if (changes) atomic_add(moved, changes);
}
