// Runs a grid one block at a time, with a fibre for each thread.
//
// The schedule is as unkind as CUDA allows: blocks, warps and lanes go in a
// shuffled order, and a warp runs as far as it can before the next one starts.
// A missing barrier therefore gives wrong answers on every run.
#include <sys/mman.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "cuda_language.h"
#include "emulator.h"

Index threadIdx, blockIdx, blockDim, gridDim;

// Saves the callee-saved registers and the stack pointer, and resumes another
// stack. swapcontext would do, but makes a system call on every switch.
extern "C" __attribute__((visibility("hidden"))) void switch_stack(void** save, void* resume);
asm(R"(
  .pushsection .text
switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  pop %rax
  jmp *%rax
  .popsection
)");

namespace emulator {
namespace {

constexpr unsigned warp_size = 32, most_threads = 1024;
constexpr size_t stack_bytes = 64 << 10, page_bytes = 4096, saved_registers = 6;

enum class State { ready, at_barrier, at_collective, returned };

struct Thread {
  char* stack = nullptr;
  void* stack_pointer;
  State state;
  int barrier_line;
  unsigned mask;
  Collective operation;
  void* operands;
};

Thread threads[most_threads];
void* scheduler_stack;
Kernel running_kernel;
void** running_arguments;

void pause_as(State state) {
  Thread& self = threads[threadIdx.x];
  self.state = state;
  switch_stack(&self.stack_pointer, scheduler_stack);
}

void thread_main() {
  running_kernel(running_arguments);
  pause_as(State::returned);
}

// Lays out a stack that switch_stack will resume in thread_main.
void reset(unsigned index) {
  Thread& thread = threads[index];
  if (!thread.stack) {
    void* stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED || mprotect(stack, page_bytes, PROT_NONE) != 0) std::abort();
    thread.stack = static_cast<char*>(stack);
  }
  // Staggered tops keep the stacks out of each other's cache sets.
  void** top = reinterpret_cast<void**>(thread.stack + stack_bytes - index % 64 * 64);
  top[-1] = nullptr;  // the return address of thread_main, which never returns
  top[-2] = reinterpret_cast<void*>(thread_main);
  thread.stack_pointer = top - 2 - saved_registers;
  thread.state = State::ready;
  drop_copies(index);
}

// Runs the operation that a lane waits at, if all the lanes it names have come.
bool complete_collective(Thread* warp, unsigned lane) {
  const Thread& self = warp[lane];
  if (!(self.mask >> lane & 1)) return false;
  void* operands[warp_size] = {};
  for (unsigned rest = self.mask; rest; rest &= rest - 1) {
    const Thread& other = warp[__builtin_ctz(rest)];
    if (other.state != State::at_collective || other.mask != self.mask || other.operation != self.operation) return false;
    operands[__builtin_ctz(rest)] = other.operands;
  }
  if (!self.operation(operands)) return false;
  for (unsigned rest = self.mask; rest; rest &= rest - 1) warp[__builtin_ctz(rest)].state = State::ready;
  return true;
}

// Runs a warp until each lane is at a barrier or has returned.
const char* run_warp(unsigned first, std::minstd_rand& random) {
  Thread* warp = threads + first;
  for (;;) {
    const unsigned scramble = random() % warp_size;
    for (unsigned turn = 0; turn < warp_size; turn++) {
      threadIdx.x = first + (turn ^ scramble);
      if (threads[threadIdx.x].state == State::ready) switch_stack(&scheduler_stack, threads[threadIdx.x].stack_pointer);
    }
    bool waiting = false, released = false;
    for (unsigned lane = 0; lane < warp_size; lane++) {
      if (warp[lane].state != State::at_collective) continue;
      waiting = true;
      released |= complete_collective(warp, lane);
    }
    if (!waiting) return nullptr;
    if (!released) return "a warp's operation lacks a lane that it needs";
  }
}

const char* run_block(std::minstd_rand& random) {
  for (unsigned i = 0; i < blockDim.x; i++) reset(i);
  std::vector<unsigned> warps(blockDim.x / warp_size);
  std::iota(warps.begin(), warps.end(), 0);
  for (;;) {
    std::shuffle(warps.begin(), warps.end(), random);
    for (unsigned warp : warps) {
      if (const char* fault = run_warp(warp * warp_size, random)) return fault;
    }
    int line = 0;
    for (Thread* thread = threads; thread < threads + blockDim.x; thread++) {
      if (thread->state != State::at_barrier) continue;
      if (line && line != thread->barrier_line) return "threads wait at different barriers";
      line = thread->barrier_line;
      thread->state = State::ready;
    }
    if (!line) return nullptr;
  }
}

}  // namespace

Launch launch;

void barrier(int source_line) {
  if (launch.fault == Fault::barrier) return;
  threads[threadIdx.x].barrier_line = source_line;
  pause_as(State::at_barrier);
}

void together(unsigned mask, Collective operation, void* operands) {
  Thread& self = threads[threadIdx.x];
  self.mask = mask;
  self.operation = operation;
  self.operands = operands;
  pause_as(State::at_collective);
}

const char* run_grid(Kernel kernel, void** arguments, unsigned blocks, unsigned block_threads) {
  if (block_threads % warp_size != 0) return "only whole warps are emulated";
  // The generator lives on between launches, so no two have the same schedule.
  static std::minstd_rand random(setting("TOPOLEARN_EMULATOR_SEED", 1));
  running_kernel = kernel;
  running_arguments = arguments;
  gridDim.x = blocks;
  blockDim.x = block_threads;
  std::vector<unsigned> order(blocks);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  for (unsigned block : order) {
    blockIdx.x = block;
    if (const char* fault = run_block(random)) return fault;
  }
  return nullptr;
}

}  // namespace emulator
