// The driver's calls for cards, contexts and kernels, with the errors that
// cuda.h documents for their misuse.
#include <climits>
#include <cstdio>

#include "context.h"
#include "emulator.h"

using namespace emulator;

struct CUfunc_st {
  std::string name;
  Entry entry;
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

CUresult run_kernel(const CUfunc_st& function, std::vector<uint64_t> words, unsigned blocks, unsigned threads) {
  record("launch", function.name);
  std::vector<void*> arguments;
  for (uint64_t& word : words) arguments.push_back(&word);
  launch = {capability(), plant_fault(function.name, arguments.data())};
  if (launch.fault == Fault::skip || is_idle()) return CUDA_SUCCESS;
  const char* broken_rule = nullptr;
  const auto run = [&] { broken_rule = run_grid(function.entry.kernel, arguments.data(), blocks, threads); };
  const bool strayed = launch.fault == Fault::crash || !stays_in_bounds(run);
  if (!strayed && !broken_rule) return CUDA_SUCCESS;
  std::fprintf(stderr, "emulator: %s: %s\n", function.name.c_str(), strayed ? "an access outside its buffers" : broken_rule);
  return strayed ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_ERROR_LAUNCH_FAILED;
}

}  // namespace

CUresult emulator::check_launch(const CUDA_KERNEL_NODE_PARAMS& p) {
  if (!p.func || p.func->context != current) return CUDA_ERROR_INVALID_HANDLE;
  if (p.gridDimX == 0 || p.gridDimX > INT_MAX || p.blockDimX == 0 || p.blockDimX > 1024) return CUDA_ERROR_INVALID_VALUE;
  const bool one_axis = p.gridDimY == 1 && p.gridDimZ == 1 && p.blockDimY == 1 && p.blockDimZ == 1;
  return one_axis && !p.sharedMemBytes && !p.extra ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}

std::function<CUresult()> emulator::bind_launch(const CUDA_KERNEL_NODE_PARAMS& p) {
  std::vector<uint64_t> words;
  for (size_t i = 0; i < p.func->entry.parameters; i++) words.push_back(*static_cast<uint64_t*>(p.kernelParams[i]));
  return [function = *p.func, words, blocks = p.gridDimX, threads = p.blockDimX] { return run_kernel(function, words, blocks, threads); };
}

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

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = current;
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
    const Entry entry = find_kernel(name);
    if (!entry.kernel) return CUDA_ERROR_NOT_FOUND;
    // A driver that loads lazily finds room for a kernel only here.
    if (is_unloadable(name)) return CUDA_ERROR_OUT_OF_MEMORY;
    record("load", name);
    *function = &(module->functions[name] = {name, entry, current});
    return CUDA_SUCCESS;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                        void** extra) {
  return in_order([&] {
    const CUDA_KERNEL_NODE_PARAMS parameters{
        function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, arguments, extra, nullptr, nullptr};
    if (const CUresult refusal = check_launch(parameters)) return refusal;
    if (stream) return CUDA_ERROR_NOT_SUPPORTED;
    record("submit", "kernel");
    current->fault = bind_launch(parameters)();
    return CUDA_SUCCESS;
  });
}
