// The reference distance of backend.MapSession, whose eight partial sums are
// held by a team of eight neighbouring threads.
#pragma once
#include "threads.cuh"

constexpr int team_threads = 8;  // teamThreads in package gpu

// Shares 0..n among the teams of a grid of any size.
#define FOR_EACH_TEAM(i, n) \
  for (int64_t i = thread_number() / team_threads; i < (n); i += thread_count() / team_threads)

__device__ inline int team_member() { return threadIdx.x % team_threads; }

// Returns the sum of difference(j)^2 over the columns. The whole team calls it
// together, and each member receives the same bits.
template <class Difference>
__device__ inline double team_distance(int64_t columns, Difference difference) {
  double sum = 0;
  for (int64_t j = team_member(); j < columns; j += team_threads) {
    double d = difference(j);
    sum += d * d;
  }
  // Folding by 4, 2 and 1 gives ((s0+s4)+(s2+s6)) + ((s1+s5)+(s3+s7)).
  unsigned team = 0xffu << (threadIdx.x % 32 - team_member());
  for (int apart = team_threads / 2; apart > 0; apart /= 2) sum += __shfl_xor_sync(team, sum, apart);
  return sum;
}
