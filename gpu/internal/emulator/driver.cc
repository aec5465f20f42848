// The calls of NVIDIA's driver API that package driver makes, with the errors
// that cuda.h documents for their misuse.
#include <cuda.h>
#include <sys/mman.h>

#include <climits>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>

#include "emulator.h"

using emulator::setting;

struct CUfunc_st {
  std::string name;
  emulator::Kernel kernel;
};

struct CUmod_st {
  std::string ptx;
  std::map<std::string, CUfunc_st> functions;
};

// The primary context of the one card.
struct CUctx_st {
  int references = 0;
  std::map<CUdeviceptr, size_t> allocations;
  size_t allocated_bytes = 0;
  // As on a card, a kernel's fault surfaces in later calls, and stays.
  CUresult fault = CUDA_SUCCESS;
};

namespace {

constexpr size_t page_bytes = 4096;

std::mutex mutex;
CUctx_st primary;
thread_local CUcontext current;

// Appends a line to the log that tests read.
void record(const char* event, const std::string& detail) {
  const char* path = std::getenv("TOPOLEARN_EMULATOR_LOG");
  if (FILE* log = path ? std::fopen(path, "a") : nullptr) {
    std::fprintf(log, "%s %s\n", event, detail.c_str());
    std::fclose(log);
  }
}

// Runs a call that needs a live context on the calling thread.
template <class Call>
CUresult in_context(Call call) {
  std::lock_guard lock(mutex);
  if (!current || current->references == 0) return CUDA_ERROR_INVALID_CONTEXT;
  return current->fault ? current->fault : call();
}

// Runs a call on a range of device memory, which must lie in one allocation.
template <class Call>
CUresult on_memory(CUdeviceptr start, size_t bytes, Call call) {
  return in_context([&] {
    auto after = primary.allocations.upper_bound(start);
    if (after == primary.allocations.begin()) return CUDA_ERROR_INVALID_VALUE;
    auto [base, size] = *std::prev(after);
    if (start + bytes > base + size) return CUDA_ERROR_INVALID_VALUE;
    call(reinterpret_cast<void*>(start));
    return CUDA_SUCCESS;
  });
}

size_t whole_pages(size_t bytes) { return (bytes + page_bytes - 1) / page_bytes * page_bytes; }
size_t total_memory() { return setting("TOPOLEARN_EMULATOR_MEMORY", 4LL << 30); }
CUresult check_device(CUdevice device) { return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; }

}  // namespace

CUresult cuInit(unsigned) {
  record("init", "driver");
  return CUresult(setting("TOPOLEARN_EMULATOR_INIT_ERROR", CUDA_SUCCESS));
}

CUresult cuDriverGetVersion(int* version) {
  *version = setting("TOPOLEARN_EMULATOR_VERSION", CUDA_VERSION);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) { return check_device(*device = ordinal); }

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  std::snprintf(name, size, "Emulated card");
  return check_device(device);
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  *bytes = total_memory();
  return check_device(device);
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  const int capability = setting("TOPOLEARN_EMULATOR_CAPABILITY", 75);
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = capability / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = capability % 10; break;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
  return check_device(device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  std::lock_guard lock(mutex);
  if (device != 0) return CUDA_ERROR_INVALID_DEVICE;
  primary.references++;
  *context = &primary;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  std::lock_guard lock(mutex);
  if (primary.references == 0) return CUDA_ERROR_INVALID_CONTEXT;
  if (--primary.references == 0) primary.fault = CUDA_SUCCESS;
  return check_device(device);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  return in_context([] { return CUDA_SUCCESS; });
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return in_context([&] {
    *total = total_memory();
    *free = *total - std::min(*total, primary.allocated_bytes);
    return CUDA_SUCCESS;
  });
}

// An allocation ends against a page that cannot be touched, so that an overrun
// is a fault, and starts as bytes that read as NaN or -1.
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return in_context([&] {
    if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
    if (primary.allocated_bytes + bytes > total_memory()) return CUDA_ERROR_OUT_OF_MEMORY;
    const size_t usable = whole_pages(bytes);
    void* mapping = mmap(nullptr, usable + 2 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
    char* first_page = static_cast<char*>(mapping) + page_bytes;
    if (mprotect(first_page, usable, PROT_READ | PROT_WRITE) != 0) {
      munmap(mapping, usable + 2 * page_bytes);
      return CUDA_ERROR_OUT_OF_MEMORY;
    }
    std::memset(first_page, 0xff, usable);
    *address = CUdeviceptr(first_page + usable - bytes);
    primary.allocations[*address] = bytes;
    primary.allocated_bytes += bytes;
    record("allocate", std::to_string(bytes));
    return CUDA_SUCCESS;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return in_context([&] {
    auto allocation = primary.allocations.extract(address);
    if (!allocation) return CUDA_ERROR_INVALID_VALUE;
    const size_t bytes = allocation.mapped();
    munmap(reinterpret_cast<char*>(address / page_bytes * page_bytes) - page_bytes, whole_pages(bytes) + 2 * page_bytes);
    primary.allocated_bytes -= bytes;
    record("free", std::to_string(bytes));
    return CUDA_SUCCESS;
  });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return on_memory(to, bytes, [&](void* device) { std::memcpy(device, from, bytes); });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return on_memory(from, bytes, [&](void* device) { std::memcpy(to, device, bytes); });
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t bytes) {
  return on_memory(to, bytes, [&](void* device) { std::memset(device, value, bytes); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* ptx) {
  return in_context([&] {
    *module = new CUmod_st{static_cast<const char*>(ptx), {}};
    return CUDA_SUCCESS;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return in_context([&] {
    delete module;
    return CUDA_SUCCESS;
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return in_context([&] {
    const emulator::Kernel kernel = emulator::find_kernel(name);
    const bool in_ptx = module->ptx.find(".entry " + std::string(name) + "(") != std::string::npos;
    if (!kernel || !in_ptx) return CUDA_ERROR_NOT_FOUND;
    *function = &(module->functions[name] = {name, kernel});
    return CUDA_SUCCESS;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                        void** extra) {
  return in_context([&] {
    if (grid_x == 0 || grid_x > INT_MAX || block_x == 0 || block_x > 1024) return CUDA_ERROR_INVALID_VALUE;
    const bool one_axis = grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1;
    if (!one_axis || shared_bytes || stream || extra) return CUDA_ERROR_NOT_SUPPORTED;
    record("launch", function->name);
    if (const char* fault = emulator::run_grid(function->kernel, arguments, grid_x, block_x)) {
      std::fprintf(stderr, "emulator: %s: %s\n", function->name.c_str(), fault);
      primary.fault = CUDA_ERROR_LAUNCH_FAILED;
    }
    return CUDA_SUCCESS;
  });
}
