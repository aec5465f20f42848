// What the emulated driver's calls share.
#pragma once
#include <cuda.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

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

// Runs a call that needs a live context on the calling thread.
template <class Call>
CUresult in_context(Call call) {
  std::lock_guard lock(mutex);
  if (!current || current->references == 0) return CUDA_ERROR_INVALID_CONTEXT;
  return current->fault ? current->fault : call();
}

}  // namespace emulator
