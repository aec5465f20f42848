// Every kernel, as the one module that nvcc compiles and the emulator runs.
//
// Two rules hold throughout:
//  - Each argument is 8 bytes (a pointer, an int64_t or a double), because
//    gorgonia.org/cu copies exactly that much.
//  - No product is fused with a sum unless it says fmaf: nvcc runs with
//    --fmad=false and the emulator's compiler with -ffp-contract=off.

// Winners
#include "pack_rows.cu"
#include "pack_prototypes.cu"
#include "screen_units.cu"
#include "bias_prototypes.cu"
#include "find_candidates.cu"
#include "join_candidates.cu"
#include "choose_winners.cu"

// Sums
#include "claim_cells.cu"
#include "move_rows.cu"
#include "add_changes.cu"

// The neighbourhood update
#include "read_sums.cu"
#include "spread_axis.cu"
#include "spread_stencil.cu"
#include "add_groups.cu"
#include "move_prototypes.cu"

// Simplicial map neural networks
#include "sparse_product.cu"
#include "row_gradients.cu"
#include "target_gradients.cu"
#include "step_weights.cu"
#include "fold_losses.cu"

// Their neighbours
#include "pack_points.cu"
#include "pack_queries.cu"
#include "screen_neighbours.cu"
#include "choose_neighbours.cu"

// Dense products
#include "add_outer_products.cu"
