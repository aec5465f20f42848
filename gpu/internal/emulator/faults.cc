// The faults that tests plant, and what becomes of a kernel's stray access.
#include <setjmp.h>
#include <signal.h>

#include <cstdint>
#include <cstring>
#include <map>

#include "emulator.h"

namespace emulator {
namespace {

// TOPOLEARN_EMULATOR_FAULT is a fault, a space, and how a kernel's name starts.
// Returns the fault, or nothing if it is not meant for this kernel.
std::string fault_for(const std::string& kernel) {
  const char* wanted = std::getenv("TOPOLEARN_EMULATOR_FAULT");
  const char* space = wanted ? std::strchr(wanted, ' ') : nullptr;
  if (!space || kernel.rfind(space + 1, 0) != 0) return "";
  return {wanted, space};
}

// "+N" and "-N" move argument N by one, as a wrong limit would; "0N" zeroes it.
void spoil_argument(const std::string& fault, void** arguments) {
  int64_t& argument = *static_cast<int64_t*>(arguments[std::stoi(fault.substr(1))]);
  switch (fault[0]) {
    case '+': argument++; break;
    case '-': argument--; break;
    case '0': argument = 0; break;
    default: std::abort();
  }
}

struct sigaction programs_action;
thread_local sigjmp_buf* way_out;

void on_stray_access(int signal, siginfo_t* info, void* context) {
  if (way_out) siglongjmp(*way_out, 1);
  // The access was another thread's, and so is the Go runtime's business.
  programs_action.sa_sigaction(signal, info, context);
}

}  // namespace

bool is_unloadable(const std::string& kernel) { return fault_for(kernel) == "unloadable"; }

Fault plant_fault(const std::string& kernel, void** arguments) {
  static const std::map<std::string, Fault> named = {
      {"barrier", Fault::barrier},   {"wait", Fault::wait}, {"fragment", Fault::fragment},
      {"rounding", Fault::rounding}, {"skip", Fault::skip}, {"crash", Fault::crash}};
  static Counter launches{"TOPOLEARN_EMULATOR_SOUND_LAUNCHES"};
  const long long number = launches.count();
  const std::string fault = fault_for(kernel);
  if (number <= launches.chosen || fault.empty()) return Fault::none;
  if (auto found = named.find(fault); found != named.end()) return found->second;
  spoil_argument(fault, arguments);
  return Fault::none;
}

bool stays_in_bounds(const std::function<void()>& run) {
  struct sigaction action = {};
  action.sa_sigaction = on_stray_access;
  // Go requires every handler to use the signal stack.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigjmp_buf landing;
  volatile bool finished = false;
  way_out = &landing;
  sigaction(SIGSEGV, &action, &programs_action);
  if (sigsetjmp(landing, 1) == 0) {
    run();
    finished = true;
  }
  sigaction(SIGSEGV, &programs_action, nullptr);
  way_out = nullptr;
  return finished;
}

}  // namespace emulator
