// The driver's calls for memory and copies.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "context.h"
#include "emulator.h"

using namespace emulator;

namespace {

constexpr size_t page_bytes = 4096;

size_t whole_pages(size_t bytes) { return (bytes + page_bytes - 1) / page_bytes * page_bytes; }

Counter allocations{"TOPOLEARN_EMULATOR_FAILING_ALLOCATION"}, copies{"TOPOLEARN_EMULATOR_FAILING_COPY"};

// An allocation ends against a page that cannot be touched, so that an overrun
// is a fault, and starts as bytes that read as NaN or -1.
template <class Address>
CUresult allocate(Heap& heap, size_t limit, Address* address, size_t bytes) {
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  if (allocations.reaches_chosen() || heap.bytes + bytes > limit) {
    record("refuse", std::to_string(bytes));
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  const size_t usable = whole_pages(bytes);
  void* mapping = mmap(nullptr, usable + 2 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
  char* first_page = static_cast<char*>(mapping) + page_bytes;
  if (mprotect(first_page, usable, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping, usable + 2 * page_bytes);
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  if (!is_idle()) std::memset(first_page, 0xff, usable);
  *address = Address(first_page + usable - bytes);
  heap.sizes[uintptr_t(*address)] = bytes;
  heap.bytes += bytes;
  record("allocate", std::to_string(bytes));
  return CUDA_SUCCESS;
}

CUresult release(Heap& heap, uintptr_t address) {
  auto allocation = heap.sizes.extract(address);
  if (!allocation) return CUDA_ERROR_INVALID_VALUE;
  const size_t bytes = allocation.mapped();
  munmap(reinterpret_cast<char*>(address / page_bytes * page_bytes) - page_bytes, whole_pages(bytes) + 2 * page_bytes);
  heap.bytes -= bytes;
  record("free", std::to_string(bytes));
  return CUDA_SUCCESS;
}

// Runs a call on a range of this card's memory, which must lie in one allocation.
template <class Call>
CUresult on_memory(const char* work, CUdeviceptr start, size_t bytes, Call call) {
  return in_order([&] {
    record("submit", work);
    return current->device.holds(start, bytes) ? call(reinterpret_cast<void*>(start)) : CUDA_ERROR_INVALID_VALUE;
  });
}

// Runs a copy that makes the host wait for the card, unless it is the one that is to fail.
template <class Call>
CUresult on_bus(const char* event, CUdeviceptr start, size_t bytes, Call call) {
  return on_memory("copy", start, bytes, [&](void* device) {
    record("wait", event);
    if (!crosses_bus(event, bytes)) return CUDA_ERROR_UNKNOWN;
    call(device);
    return CUDA_SUCCESS;
  });
}

// A driver passes pageable memory through a pinned buffer of its own, which costs
// the host a copy even if the card does nothing. That buffer reads as zeros.
constexpr size_t bounce_bytes = 1 << 20;

void bounce_in(const void* from, size_t bytes) {
  static std::vector<char> bounce(bounce_bytes);
  for (size_t at = 0; at < bytes; at += bounce_bytes) {
    std::memcpy(bounce.data(), static_cast<const char*>(from) + at, std::min(bounce_bytes, bytes - at));
  }
}

void bounce_out(void* to, size_t bytes) {
  static const std::vector<char> bounce(bounce_bytes);
  for (size_t at = 0; at < bytes; at += bounce_bytes) {
    std::memcpy(static_cast<char*>(to) + at, bounce.data(), std::min(bounce_bytes, bytes - at));
  }
}

}  // namespace

bool emulator::crosses_bus(const char* event, size_t bytes) {
  record(event, std::to_string(bytes));
  return !copies.reaches_chosen();
}

size_t emulator::total_memory() { return setting("TOPOLEARN_EMULATOR_MEMORY", 4LL << 30); }

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return in_context([&] {
    *total = total_memory();
    *free = *total - std::min(*total, current->device.bytes);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return in_context([&] { return allocate(current->device, total_memory(), address, bytes); });
}

CUresult cuMemFree(CUdeviceptr address) {
  return in_context([&] { return release(current->device, address); });
}

CUresult cuMemAllocHost(void** address, size_t bytes) {
  return in_context([&] { return allocate(current->pinned, SIZE_MAX, address, bytes); });
}

CUresult cuMemFreeHost(void* address) {
  return in_context([&] { return release(current->pinned, uintptr_t(address)); });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return on_bus("write", to, bytes, [&](void* device) {
    if (is_idle()) return bounce_in(from, bytes);
    std::memcpy(device, from, bytes);
  });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return on_bus("read", from, bytes, [&](void* device) {
    if (is_idle()) return bounce_out(to, bytes);
    std::memcpy(to, device, bytes);
  });
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return on_memory("copy", to, bytes, [&](void* device) {
    if (!current->device.holds(from, bytes)) return CUDA_ERROR_INVALID_VALUE;
    if (!is_idle()) std::memcpy(device, reinterpret_cast<void*>(from), bytes);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t bytes) {
  return on_memory("fill", to, bytes, [&](void* device) {
    if (!is_idle()) std::memset(device, value, bytes);
    return CUDA_SUCCESS;
  });
}

// The destination is spoilt at once and the source is read as late as can be, so
// that touching either before cuCtxSynchronize gives wrong answers.
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return on_memory("copy", to, bytes, [&](void* device) {
    if (!crosses_bus("stream", bytes)) return CUDA_ERROR_UNKNOWN;
    if (!stream || stream->context != current || !current->pinned.holds(uintptr_t(from), bytes)) return CUDA_ERROR_INVALID_VALUE;
    if (is_idle()) return CUDA_SUCCESS;
    std::memset(device, 0xff, bytes);
    current->copies.push_back({device, from, bytes});
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxSynchronize() {
  return in_order([] {
    record("wait", "context");
    for (const PendingCopy& copy : current->copies) std::memcpy(copy.to, copy.from, copy.bytes);
    current->copies.clear();
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return in_context([&] {
    if (flags != CU_STREAM_NON_BLOCKING) return CUDA_ERROR_NOT_SUPPORTED;
    *stream = new CUstream_st{current};
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return in_context([&] {
    delete stream;
    return CUDA_SUCCESS;
  });
}
