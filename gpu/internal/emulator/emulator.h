// A libcuda.so.1 for tests, which runs the kernels' C++ source on the CPU.
// The Go code is what a card would run; only LD_LIBRARY_PATH differs.
//
// Each thread is a fibre. Where CUDA leaves a choice, the emulator makes an unkind one:
// each warp runs as far as it can before the next starts, float sums on tensor cores
// truncate, and an asynchronous copy spoils its destination at once and fills it as late
// as it may. A graph runs as late as it may too, in no order but that of its dependencies.
// Each buffer ends in a guard page, so a kernel that goes too far reports an illegal address.
//
// Blocks run one after another, so a race between them or a missing atomic goes unseen.
// CUDA_FORCE_PTX_JIT is ignored. docs/gpu.md lists what else only a real card can show.
//
// Its settings are environment variables whose names start with TOPOLEARN_EMULATOR_:
//
//   SEED                The order of blocks, warps and lanes.
//   CARDS, MEMORY       The number of cards, and each one's memory in bytes.
//   VERSION             The driver's CUDA version (12090).
//   CAPABILITY          The cards' compute capability (80). Under that, kernels take Turing's path.
//   INIT_ERROR          The result of cuInit.
//   GRAPH_ERROR         The result of making a graph executable.
//   IDLE                If 1, the card runs no kernel and answers with zeros, so that the host can be
//                       timed. Set it after the self-check. A copy from or to pageable memory still
//                       costs the host a copy, but equal results are kind to the host's caches.
//   FAILING_ALLOCATION  Which allocation to refuse, from 1.
//   FAILING_COPY        Which copy to or from the host to fail, from 1.
//   FAULT               A fault and how a kernel's name starts, such as "fragment screen_bytes". The
//                       faults are barrier, wait, fragment, rounding, skip, crash and unloadable;
//                       +N, -N and 0N raise, lower or zero argument N.
//   SOUND_LAUNCHES      How many launches go well before the fault begins.
//   LOG                 A file that receives a line for each kernel loaded, launch, copy to or from
//                       the host, allocation, free, graph built or destroyed, submission and wait.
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
