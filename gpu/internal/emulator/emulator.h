// A libcuda.so.1 for tests, which runs the kernels' C++ source on the CPU.
// docs/gpu.md says what it can and cannot catch, and lists its settings.
#pragma once
#include <cstdlib>
#include <string>

namespace emulator {

// Runs one thread of a kernel on arguments as cuLaunchKernel receives them.
using Kernel = void (*)(void** arguments);

// Returns null for an unknown name.
Kernel find_kernel(const std::string& name);

// Runs every block. Returns null, or the rule of CUDA that the kernel broke.
const char* run_grid(Kernel kernel, void** arguments, unsigned blocks, unsigned block_threads);

// Faults that a test can plant in a kernel, with TOPOLEARN_EMULATOR_FAULT.
enum class Fault {
  none,
  barrier,   // __syncthreads does nothing
  wait,      // cp.async.wait_group leaves one more group pending
  fragment,  // mma takes the rows of A in the wrong order
  rounding,  // mma keeps only float16's precision in its sums
};

// How the running kernel is treated.
struct Launch {
  int capability;
  Fault fault;
};
extern Launch launch;

// Forgets the asynchronous copies that a thread of an earlier block left.
void drop_copies(unsigned thread);

// Reads a number from the environment.
inline long long setting(const char* name, long long otherwise) {
  const char* value = std::getenv(name);
  return value ? std::atoll(value) : otherwise;
}

}  // namespace emulator
