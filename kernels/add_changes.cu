// Adds another card's changes to the table of sums: a count and width totals
// for each of count cells. The cells are distinct, and have their slots.
//
// Floor: reads 16 and writes 8 bytes for each total that changed.
#include "threads.cuh"

KERNEL add_changes(const int32_t* cells, int64_t count, int64_t width, const int64_t* count_changes,
                   const int64_t* total_changes, const int32_t* slots, int64_t* counts, int64_t* totals) {
  FOR_EACH(i, count * width) {
    const int64_t change = i / width, column = i % width, cell = cells[change];
    totals[slots[cell] * width + column] += total_changes[i];
    if (column == 0) counts[cell] += count_changes[change];
  }
}
