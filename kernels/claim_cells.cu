// Gives a slot in the table of sums to each cell (group·units + winner) that
// one of count rows enters or leaves, and that has none. Which slot is a matter
// of chance, and changes no result. Repeating a launch changes nothing.
//
// With null groups and old winners, the winners are a plain list of cells.
//
// Floor: reads 8 bytes a row, and 12 more for one that moves.
#include "search.cuh"

constexpr int32_t no_slot = -1, slot_on_its_way = -2;

KERNEL claim_cells(const int32_t* winners, const int32_t* old_winners, const int32_t* row_groups, int64_t count,
                   int64_t units, int32_t* slots, int64_t* slots_taken) {
  const auto claim = [&](int32_t* slot) {
    if (*slot == no_slot && atomicCAS(slot, no_slot, slot_on_its_way) == no_slot) {
      atomicExch(slot, int32_t(atomic_add(slots_taken, 1)));
    }
  };
  FOR_EACH(row, count) {
    const int32_t old_winner = old_winners ? old_winners[row] : no_unit;
    if (old_winner == winners[row]) continue;
    int32_t* group_slots = slots + (row_groups ? row_groups[row] * units : 0);
    claim(group_slots + winners[row]);
    if (old_winner != no_unit) claim(group_slots + old_winner);
  }
}
