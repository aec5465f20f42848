// Adds leftᵀ·right to totals as backend.OuterProducts defines it: in float64, in
// order of term and with nothing fused, which rules out tensor cores. A block takes
// a square of totals, and a thread keeps 4 x 4 of them in registers. With
// upper_only, the squares under the diagonal are left alone. weights may be null.
//
// Floor: reads 8·terms·(rows + columns) bytes, and reads and writes the totals;
// 2·terms·rows·columns float64 operations, or half as many with upper_only.
#include "threads.cuh"

namespace outer_products {

constexpr int side = 64;  // productSide in package gpu
constexpr int side_threads = 16, own_side = side / side_threads, stage_terms = 16;
static_assert(side_threads * side_threads == block_threads, "the threads make a square");

}  // namespace outer_products

KERNEL add_outer_products(const double* left, const double* right, const double* weights, int64_t terms, int64_t rows,
                          int64_t columns, int64_t upper_only, double* totals) {
  using namespace outer_products;
  __shared__ double lefts[stage_terms][side], rights[stage_terms][side];
  const unsigned across = unsigned((columns + side - 1) / side);
  const int64_t top = int64_t(blockIdx.x / across) * side, edge = int64_t(blockIdx.x % across) * side;
  if (upper_only && edge < top) return;

  // A thread's cells lie side_threads apart, so that a warp reads consecutive values.
  const int own_row = threadIdx.x / side_threads, own_column = threadIdx.x % side_threads;
  double sums[own_side][own_side];
  const auto each_total = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < own_side; i++) {
#pragma unroll
      for (int j = 0; j < own_side; j++) {
        const int64_t row = top + own_row + i * side_threads, column = edge + own_column + j * side_threads;
        visit(sums[i][j], row < rows && column < columns ? totals + row * columns + column : nullptr);
      }
    }
  };
  each_total([](double& sum, const double* total) { sum = total ? *total : 0; });

  for (int64_t first = 0; first < terms; first += stage_terms) {
    const int staged = int(lesser(terms - first, int64_t(stage_terms)));
#pragma unroll 1
    for (int cell = threadIdx.x; cell < staged * side; cell += block_threads) {
      const int64_t term = first + cell / side, at = cell % side;
      const double weight = weights ? weights[term] : 1;
      lefts[cell / side][at] = top + at < rows ? left[term * rows + top + at] * weight : 0;
      rights[cell / side][at] = edge + at < columns ? right[term * columns + edge + at] : 0;
    }
    __syncthreads();
#pragma unroll 2
    for (int term = 0; term < staged; term++) {
#pragma unroll
      for (int i = 0; i < own_side; i++) {
#pragma unroll
        for (int j = 0; j < own_side; j++) {
          sums[i][j] += lefts[term][own_row + i * side_threads] * rights[term][own_column + j * side_threads];
        }
      }
    }
    __syncthreads();
  }

  each_total([](double& sum, double* total) {
    if (total) *total = sum;
  });
}
