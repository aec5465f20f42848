// The driver's calls for cards, contexts and kernels, with the errors that
// cuda.h documents for their misuse.
#include <climits>
#include <cstdio>

#include "context.h"
#include "emulator.h"

using namespace emulator;

struct CUfunc_st {
  std::string name;
  Kernel kernel;
  CUcontext context;
};

struct CUmod_st {
  std::map<std::string, CUfunc_st> functions;
};

namespace {

std::map<CUdevice, CUctx_st> primaries;

int cards() { return setting("TOPOLEARN_EMULATOR_CARDS", 1); }
int capability() { return setting("TOPOLEARN_EMULATOR_CAPABILITY", 80); }
CUresult check_device(CUdevice device) { return device >= 0 && device < cards() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; }

}  // namespace

void emulator::record(const char* event, const std::string& detail) {
  const char* path = std::getenv("TOPOLEARN_EMULATOR_LOG");
  if (FILE* log = path ? std::fopen(path, "a") : nullptr) {
    std::fprintf(log, "%s %s\n", event, detail.c_str());
    std::fclose(log);
  }
}

CUresult cuInit(unsigned) {
  record("init", "driver");
  return CUresult(setting("TOPOLEARN_EMULATOR_INIT_ERROR", CUDA_SUCCESS));
}

CUresult cuDriverGetVersion(int* version) {
  *version = setting("TOPOLEARN_EMULATOR_VERSION", CUDA_VERSION);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = cards();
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
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = capability() / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = capability() % 10; break;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
  return check_device(device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  std::lock_guard lock(mutex);
  if (check_device(device)) return CUDA_ERROR_INVALID_DEVICE;
  *context = &primaries[device];
  (*context)->references++;
  record("retain", std::to_string(device));
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  std::lock_guard lock(mutex);
  CUctx_st& primary = primaries[device];
  if (primary.references == 0) return CUDA_ERROR_INVALID_CONTEXT;
  if (--primary.references == 0) primary.fault = CUDA_SUCCESS;
  record("release", std::to_string(device));
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return in_context([&] {
    constexpr uint32_t fat_binary = 0xba55ed50;
    if (*static_cast<const uint32_t*>(image) != fat_binary) return CUDA_ERROR_INVALID_IMAGE;
    *module = new CUmod_st;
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
    const Kernel kernel = find_kernel(name);
    if (!kernel) return CUDA_ERROR_NOT_FOUND;
    // A driver that loads lazily finds room for a kernel only here.
    if (is_unloadable(name)) return CUDA_ERROR_OUT_OF_MEMORY;
    record("load", name);
    *function = &(module->functions[name] = {name, kernel, current});
    return CUDA_SUCCESS;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                        void** extra) {
  return in_context([&] {
    if (function->context != current) return CUDA_ERROR_INVALID_HANDLE;
    if (grid_x == 0 || grid_x > INT_MAX || block_x == 0 || block_x > 1024) return CUDA_ERROR_INVALID_VALUE;
    const bool one_axis = grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1;
    if (!one_axis || shared_bytes || stream || extra) return CUDA_ERROR_NOT_SUPPORTED;
    record("launch", function->name);
    launch = {capability(), plant_fault(function->name, arguments)};
    if (launch.fault == Fault::skip) return CUDA_SUCCESS;
    const char* broken_rule = nullptr;
    const auto run = [&] { broken_rule = run_grid(function->kernel, arguments, grid_x, block_x); };
    if (launch.fault == Fault::crash || !stays_in_bounds(run)) {
      current->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
      broken_rule = "an access outside its buffers";
    } else if (broken_rule) {
      current->fault = CUDA_ERROR_LAUNCH_FAILED;
    }
    if (broken_rule) std::fprintf(stderr, "emulator: %s: %s\n", function->name.c_str(), broken_rule);
    return CUDA_SUCCESS;
  });
}
