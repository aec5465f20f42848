// The reference distance of backend.MapSession, whose eight partial sums are
// held by a team of eight neighbouring threads.
#pragma once
#include "threads.cuh"

constexpr int team_threads = 8;  // teamThreads in package gpu

// Shares 0..n among the teams of a grid of any size.
#define FOR_EACH_TEAM(i, n) \
  for (int64_t i = thread_number() / team_threads; i < (n); i += thread_count() / team_threads)

__device__ inline int team_member() { return threadIdx.x % team_threads; }
__device__ inline unsigned team_mask() { return 0xffu << (threadIdx.x % 32 - team_member()); }

// Returns ((s0+s4)+(s2+s6)) + ((s1+s5)+(s3+s7)). The whole team calls it
// together, and each member receives the same bits.
__device__ inline double team_sum(double sum) {
  for (int apart = team_threads / 2; apart > 0; apart /= 2) sum += __shfl_xor_sync(team_mask(), sum, apart);
  return sum;
}

// Returns the team's sum of difference(j)^2 over the columns.
template <class Difference>
__device__ inline double team_distance(int64_t columns, Difference difference) {
  double sum = 0;
  for (int64_t j = team_member(); j < columns; j += team_threads) {
    double d = difference(j);
    sum += d * d;
  }
  return team_sum(sum);
}
