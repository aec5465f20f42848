// As much of CUDA C++ as the kernels use, so that g++ can compile them.
#pragma once
#include <cstdint>
#include <cstring>

#define __global__
#define __device__
#define __launch_bounds__(threads)
// Blocks run one at a time, so they can all share one copy.
#define __shared__ static

struct Index {
  unsigned x;
};
extern Index threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

// Waits for every thread of the block that has not returned.
void barrier(int source_line);

// Waits for the lanes in mask, and returns the value that source_lane offered.
uint64_t exchange(unsigned mask, uint64_t value, unsigned source_lane);

}  // namespace emulator

#define __syncthreads() emulator::barrier(__LINE__)

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_mask) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = emulator::exchange(mask, bits, (threadIdx.x % 32) ^ lane_mask);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// A thread is only ever paused at a barrier or a shuffle, so these are atomic.
inline unsigned long long atomicAdd(unsigned long long* address, unsigned long long value) {
  unsigned long long old = *address;
  *address = old + value;
  return old;
}

inline unsigned long long atomicMax(unsigned long long* address, unsigned long long value) {
  unsigned long long old = *address;
  if (value > old) *address = value;
  return old;
}

inline long long __double_as_longlong(double value) {
  long long bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}
