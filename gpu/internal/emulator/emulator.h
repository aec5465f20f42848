// A libcuda.so.1 for tests, which runs the kernels' C++ source on the CPU.
// docs/gpu.md says what it can and cannot catch, and lists its settings.
#pragma once
#include <cstdlib>
#include <functional>
#include <string>

namespace emulator {

// Runs one thread of a kernel on arguments as cuLaunchKernel receives them.
using Kernel = void (*)(void** arguments);

struct Entry {
  Kernel kernel;
  size_t parameters;
};

// Returns a null kernel for an unknown name.
Entry find_kernel(const std::string& name);

// Runs every block. Returns null, or the rule of CUDA that the kernel broke.
const char* run_grid(Kernel kernel, void** arguments, unsigned blocks, unsigned block_threads);

// Faults that a test can plant in a kernel, with TOPOLEARN_EMULATOR_FAULT.
enum class Fault {
  none,
  barrier,   // __syncthreads does nothing
  wait,      // cp.async.wait_group leaves one more group pending
  fragment,  // mma takes the rows of A in the wrong order
  rounding,  // mma keeps only float16's precision in its sums
  skip,      // the kernel does nothing
  crash,     // the kernel ends as after a stray access
};

// Returns the fault of a launch, or else spoils one of its arguments, if either is wanted.
Fault plant_fault(const std::string& kernel, void** arguments);

// Says that a test wants no room to be found for a kernel.
bool is_unloadable(const std::string& kernel);

// Runs kernels, and abandons them if they touch a guard page, as a card would.
bool stays_in_bounds(const std::function<void()>& run);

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

// Counts events for a setting that chooses one of them, afresh when it changes.
struct Counter {
  const char* name;
  long long chosen = 0, seen = 0;

  // Returns the number of this event, from 1.
  long long count() {
    const long long now = setting(name, 0);
    if (now != chosen) seen = 0;
    chosen = now;
    return ++seen;
  }

  bool reaches_chosen() {
    const long long event = count();
    return event == chosen;
  }
};

}  // namespace emulator
