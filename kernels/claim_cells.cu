// Gives a slot in the table of sums to each cell (group·units + winner) that
// count rows fall in and that has none. Which slot is a matter of chance, and
// changes no result. Repeating a launch changes nothing.
//
// Floor: reads 12 bytes a row.
#include "threads.cuh"

constexpr int32_t no_slot = -1, slot_on_its_way = -2;

KERNEL claim_cells(const int32_t* winners, const int32_t* row_groups, int64_t count, int64_t units, int32_t* slots,
                   int64_t* slots_taken) {
  FOR_EACH(row, count) {
    int32_t* slot = &slots[row_groups[row] * units + winners[row]];
    if (*slot == no_slot && atomicCAS(slot, no_slot, slot_on_its_way) == no_slot) {
      atomicExch(slot, int32_t(atomic_add(slots_taken, 1)));
    }
  }
}
