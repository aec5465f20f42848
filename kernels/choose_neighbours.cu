// Answers queries from the scores of screen_neighbours: lists the groups that the
// bound of neighbours.cuh leaves in the running, and ranks their points by the
// float64 power of backend.Query. A block takes a query. The list has room for
// every group, so a loose bound costs time and never a neighbour.
//
// A query's answers start most apart, and a point of -1 ends them early.
//
// Floor: reads 4 bytes for each query and group; for each point found, reads
// 8·columns bytes and does 5·columns float64 operations.
#include "neighbours.cuh"

namespace choosing_neighbours {

constexpr int most_neighbours = 128;  // mostNeighbours in package gpu

struct Neighbour {
  double point, power;

  __device__ bool before(const Neighbour& other) const {
    return power < other.power || (power == other.power && point < other.point);
  }
};

// Returns a score that more than rank points do not exceed. Each thread's lowest is
// that of a different point, so the one of that rank among them will do.
__device__ inline float score_of_rank(const float* lowest, int64_t groups, int rank) {
  __shared__ float of_threads[block_threads], chosen;
  float own = INFINITY;
  for (int64_t group = threadIdx.x; group < groups; group += block_threads) own = fminf(own, lowest[group]);
  of_threads[threadIdx.x] = own;
  __syncthreads();
  int before = 0;
  for (unsigned other = 0; other < block_threads; other++) {
    before += of_threads[other] < own || (of_threads[other] == own && other < threadIdx.x);
  }
  if (before == rank) chosen = own;
  __syncthreads();
  return chosen;
}

__device__ inline double power_of(const Query& q, const double* point, double lift, int64_t columns) {
  double power = lift;
  for (int64_t j = 0; j < columns; j++) {
    const double y = point[j] - q.from[j];
    power += y * (y - (q.offset[j] + q.offset[j]));
  }
  return power;
}

}  // namespace choosing_neighbours

KERNEL choose_neighbours(const double* queries, const QueryTerms* terms, const double* points, const double* lifts,
                         int64_t columns, int64_t count, const float* lowest, int64_t groups, int32_t* lists,
                         int64_t most, choosing_neighbours::Neighbour* answers) {
  using namespace choosing_neighbours;
  // best is sorted. Atomic additions fill the list and entrants in any order, which the ranking undoes.
  __shared__ Neighbour best[most_neighbours], entrants[most_neighbours + block_threads];
  __shared__ int64_t listed, entered;
  const int64_t index = blockIdx.x;
  const Query q(queries, index, columns);
  const QueryTerms bound = terms[index];
  const float* scores = lowest + index * groups;
  int32_t* list = lists + index * groups;

  if (threadIdx.x == 0) listed = 0;
  // One more than are wanted, since one of them may be the point to skip.
  const double enough = score_of_rank(scores, groups, q.most);
  const double threshold = lesser(enough + 2 * bound.doubt, q.level - bound.shift + bound.doubt);
  for (int64_t group = threadIdx.x; group < groups; group += block_threads) {
    if (scores[group] <= threshold) list[atomic_add(&listed, 1)] = int32_t(group);
  }
  __syncthreads();

  int found = 0;
  for (int64_t first = 0; first < listed * group_points; first += block_threads) {
    if (threadIdx.x == 0) entered = found;
    if (int(threadIdx.x) < found) entrants[threadIdx.x] = best[threadIdx.x];
    __syncthreads();
    const int64_t at = first + threadIdx.x;
    const int64_t point = at < listed * group_points ? int64_t(list[at / group_points]) * group_points + at % group_points : count;
    if (point < count && point != q.skip) {
      const double power = power_of(q, points + point * columns, lifts[point], columns);
      if (power <= (found == q.most ? best[found - 1].power : q.level)) entrants[atomic_add(&entered, 1)] = {double(point), power};
    }
    __syncthreads();
    const int field = int(entered);
    for (int own = threadIdx.x; own < field; own += block_threads) {
      const Neighbour entrant = entrants[own];
      int rank = 0;
      for (int other = 0; other < field && rank < q.most; other++) rank += entrants[other].before(entrant);
      if (rank < q.most) best[rank] = entrant;
    }
    found = lesser(field, q.most);
    __syncthreads();
  }
  if (threadIdx.x < most) answers[index * most + threadIdx.x] = int(threadIdx.x) < found ? best[threadIdx.x] : Neighbour{-1, 0};
}
