// How threads share work. Grids and blocks have one axis.
#pragma once
#include <math.h>
#include <stdint.h>

constexpr int block_threads = 256;  // driver.BlockThreads
constexpr unsigned whole_warp = 0xffffffff;

// A kernel whose registers leave room for that many blocks on a multiprocessor.
#define KERNEL_FOR(blocks) extern "C" __global__ void __launch_bounds__(block_threads, blocks)
#define KERNEL KERNEL_FOR(2)

__device__ inline int64_t thread_number() { return int64_t(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline int64_t thread_count() { return int64_t(gridDim.x) * blockDim.x; }

// Shares 0..n among the threads of a grid of any size.
#define FOR_EACH(i, n) for (int64_t i = thread_number(); i < (n); i += thread_count())

template <class T>
__device__ inline T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
__device__ inline T greater(T a, T b) {
  return b > a ? b : a;
}

__device__ inline int64_t gap(int64_t a, int64_t b) { return a > b ? a - b : b - a; }

// Returns the sum before. CUDA adds only unsigned 64-bit integers atomically;
// two's complement makes that the signed sum too.
__device__ inline int64_t atomic_add(int64_t* sum, int64_t value) {
  return int64_t(atomicAdd(reinterpret_cast<unsigned long long*>(sum), static_cast<unsigned long long>(value)));
}

// Numbers that are not negative have the order of their bits.
__device__ inline void atomic_raise(double* largest, double value) {
  atomicMax(reinterpret_cast<unsigned long long*>(largest), static_cast<unsigned long long>(__double_as_longlong(value)));
}
