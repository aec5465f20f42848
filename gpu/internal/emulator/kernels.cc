// The kernels, compiled for the CPU.
#include <map>
#include <utility>

#include "cuda_language.h"
#include "emulator.h"

#include "../../../kernels/module.cu"

namespace emulator {
namespace {

template <class... Parameters, size_t... index>
void unpack(void (*kernel)(Parameters...), void** arguments, std::index_sequence<index...>) {
  static_assert(((sizeof(Parameters) == 8) && ...), "gorgonia.org/cu passes 8 bytes for each argument");
  kernel(*static_cast<Parameters*>(arguments[index])...);
}

template <class... Parameters>
void call(void (*kernel)(Parameters...), void** arguments) {
  unpack(kernel, arguments, std::index_sequence_for<Parameters...>());
}

template <class... Parameters>
size_t count_parameters(void (*)(Parameters...)) {
  return sizeof...(Parameters);
}

}  // namespace

Entry find_kernel(const std::string& name) {
  // entries.inc, made by gpu/cuda.mk, has a line for each kernel.
#define ENTRY(kernel) {#kernel, {[](void** arguments) { call(kernel, arguments); }, count_parameters(kernel)}},
  static const std::map<std::string, Entry> kernels = {
#include "entries.inc"
  };
  auto found = kernels.find(name);
  return found == kernels.end() ? Entry{} : found->second;
}

}  // namespace emulator
