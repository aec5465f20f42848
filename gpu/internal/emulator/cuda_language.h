// As much of CUDA C++ as the kernels use, so that g++ can compile them.
#pragma once
#include <cstdint>
#include <cstring>
#include <utility>

#define __global__
#define __device__
#define __launch_bounds__(threads, blocks)
// Blocks run one at a time, so they can all share one copy.
#define __shared__ static

struct Index {
  unsigned x;
};
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};
extern Index threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

// Waits for every thread of the block that has not returned.
void barrier(int source_line);

// What lanes do together. It gets each lane's operands, null for a lane outside
// the mask, and returns false if they break a rule.
using Collective = bool (*)(void* const* operands);

// Waits for the lanes in mask to come with the same operation, which runs once.
void together(unsigned mask, Collective operation, void* operands);

template <class To, class From>
To bits_as(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

}  // namespace emulator

#define __syncthreads() emulator::barrier(__LINE__)

inline void __syncwarp(unsigned mask) {
  emulator::together(mask, [](void* const*) { return true; }, nullptr);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_mask) {
  struct Lane {
    T offered, received;
    unsigned source;
  } self{value, value, (threadIdx.x % 32) ^ lane_mask};
  const auto shuffle = [](void* const* operands) {
    for (int i = 0; i < 32; i++) {
      Lane* lane = static_cast<Lane*>(operands[i]);
      if (lane && !operands[lane->source]) return false;
      if (lane) lane->received = static_cast<Lane*>(operands[lane->source])->offered;
    }
    return true;
  };
  emulator::together(mask, shuffle, &self);
  return self.received;
}

// A thread is only ever paused at a barrier or a collective, so these are atomic.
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

inline int atomicExch(int* address, int value) { return std::exchange(*address, value); }
inline int atomicCAS(int* address, int expected, int value) {
  return *address == expected ? std::exchange(*address, value) : *address;
}

inline long long __double_as_longlong(double value) { return emulator::bits_as<long long>(value); }
inline unsigned __float_as_uint(float value) { return emulator::bits_as<unsigned>(value); }
inline float __uint_as_float(unsigned bits) { return emulator::bits_as<float>(bits); }

// The twins of kernels/instructions.cuh, in instructions.cc.
bool has_ampere_instructions();
void cp_async(uint4* shared, const uint4* global);
void cp_async_commit_group();
void cp_async_wait_groups(unsigned pending);
template <int pending>
void cp_async_wait_group() {
  cp_async_wait_groups(pending);
}
void ldmatrix_x4(uint32_t (&words)[4], const uint4* row);
void mma_m8n8k16(int32_t& c0, int32_t& c1, uint32_t a, uint32_t b);
void mma_m16n8k32(int32_t (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1);
void mma_m16n8k8(float (&c)[4], uint32_t a0, uint32_t a1, uint32_t b);
void mma_m16n8k16(float (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1);
