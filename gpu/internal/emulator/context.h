// What the emulated driver's calls share.
#pragma once
#include <cuda.h>

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "emulator.h"

// Allocations by their first address, and the bytes in them.
struct Heap {
  std::map<uintptr_t, size_t> sizes;
  size_t bytes = 0;

  bool holds(uintptr_t start, size_t length) const {
    auto after = sizes.upper_bound(start);
    return after != sizes.begin() && start + length <= std::prev(after)->first + std::prev(after)->second;
  }
};

// A copy on a stream that does not block, which ends only at a synchronisation.
struct PendingCopy {
  void* to;
  const void* from;
  size_t bytes;
};

// The primary context of a card.
struct CUctx_st {
  int references = 0;
  Heap device, pinned;
  std::vector<PendingCopy> copies;
  // A graph that has been launched on the default stream, and has yet to run.
  std::function<void()> graph;
  // As on a card, a kernel's fault surfaces in later calls, and stays.
  CUresult fault = CUDA_SUCCESS;
};

struct CUstream_st {
  CUcontext context;
};

namespace emulator {

inline std::mutex mutex;
inline thread_local CUcontext current;

size_t total_memory();

// Appends a line to the log that tests read.
void record(const char* event, const std::string& detail);

// Says that the card is to do no work, so that a test can time the host's.
inline bool is_idle() { return setting("TOPOLEARN_EMULATOR_IDLE", 0); }

// Logs a copy between the host and the card. Returns false if it is the one that is to fail.
bool crosses_bus(const char* event, size_t bytes);

// Returns the error for a launch that breaks a rule, or that is not emulated.
CUresult check_launch(const CUDA_KERNEL_NODE_PARAMS& launch);

// Copies a launch's arguments. The result runs it, and returns the fault that it causes.
std::function<CUresult()> bind_launch(const CUDA_KERNEL_NODE_PARAMS& launch);

// Runs a call that needs a live context on the calling thread.
template <class Call>
CUresult in_context(Call call) {
  std::lock_guard lock(mutex);
  if (!current || current->references == 0) return CUDA_ERROR_INVALID_CONTEXT;
  return current->fault ? current->fault : call();
}

// Runs a call that comes after the default stream's earlier work.
template <class Call>
CUresult in_order(Call call) {
  return in_context([&] {
    if (current->graph) std::exchange(current->graph, nullptr)();
    return current->fault ? current->fault : call();
  });
}

}  // namespace emulator
