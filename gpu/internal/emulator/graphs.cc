// The driver's calls for graphs, with the rules that cuda.h documents.
//
// A launch is as unkind as CUDA allows: it spoils what it will write on the host
// at once, runs only when it must, and keeps no order but its dependencies.
#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>
#include <set>

#include "context.h"

using namespace emulator;

struct CUgraphNode_st {
  std::set<size_t> dependencies;
  // Returns the fault that it causes, if any.
  std::function<CUresult()> run;
  // The host's memory that it writes.
  uintptr_t result = 0;
  size_t result_bytes = 0;
};

struct CUgraph_st {
  std::vector<std::unique_ptr<CUgraphNode_st>> nodes;
};

struct CUgraphExec_st {
  CUcontext context;
  std::vector<CUgraphNode_st> nodes;
};

namespace {

constexpr size_t largest_pitch = INT_MAX;

CUresult add_node(CUgraphNode* handle, CUgraph graph, const CUgraphNode* dependencies, size_t count, CUgraphNode_st node) {
  for (size_t i = 0; i < count; i++) {
    const auto is_wanted = [&](const auto& other) { return other.get() == dependencies[i]; };
    const size_t index = std::find_if(graph->nodes.begin(), graph->nodes.end(), is_wanted) - graph->nodes.begin();
    if (index == graph->nodes.size() || !node.dependencies.insert(index).second) return CUDA_ERROR_INVALID_VALUE;
  }
  *handle = graph->nodes.emplace_back(new CUgraphNode_st(std::move(node))).get();
  return CUDA_SUCCESS;
}

// One end of a copy. It must be in one allocation when the node is added, and when it runs.
struct End {
  CUmemorytype type;
  uintptr_t start;

  bool on_host() const { return type == CU_MEMORYTYPE_HOST; }
  bool holds(size_t bytes) const { return (on_host() ? current->pinned : current->device).holds(start, bytes); }
};

End end_of(CUmemorytype type, const void* host, CUdeviceptr device) {
  return {type, type == CU_MEMORYTYPE_HOST ? uintptr_t(host) : uintptr_t(device)};
}

CUresult run_copy(End to, End from, size_t bytes) {
  if (!to.holds(bytes) || !from.holds(bytes)) return CUDA_ERROR_ILLEGAL_ADDRESS;
  if (to.on_host() || from.on_host()) {
    if (!crosses_bus(to.on_host() ? "read" : "write", bytes)) return CUDA_ERROR_UNKNOWN;
  }
  if (!is_idle()) {
    std::memcpy(reinterpret_cast<void*>(to.start), reinterpret_cast<void*>(from.start), bytes);
  } else if (to.on_host()) {
    std::memset(reinterpret_cast<void*>(to.start), 0, bytes);
  }
  return CUDA_SUCCESS;
}

// Takes the last node that is ready each time, so that a missing dependency shows.
void run_nodes(const std::vector<CUgraphNode_st>& nodes) {
  std::vector<size_t> lacking, ready;
  std::vector<std::vector<size_t>> followers(nodes.size());
  for (size_t i = 0; i < nodes.size(); i++) {
    lacking.push_back(nodes[i].dependencies.size());
    if (lacking[i] == 0) ready.push_back(i);
    for (size_t before : nodes[i].dependencies) followers[before].push_back(i);
  }
  while (!ready.empty() && !current->fault) {
    const size_t next = ready.back();
    ready.pop_back();
    current->fault = nodes[next].run();
    for (size_t follower : followers[next]) {
      if (--lacking[follower] == 0) ready.push_back(follower);
    }
  }
}

}  // namespace

CUresult cuGraphCreate(CUgraph* graph, unsigned flags) {
  if (flags) return CUDA_ERROR_INVALID_VALUE;
  *graph = new CUgraph_st;
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return in_context([&] {
    if (const CUresult refusal = check_launch(*parameters)) return refusal;
    return add_node(node, graph, dependencies, count, {{}, bind_launch(*parameters)});
  });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext context) {
  return in_context([&] {
    const CUDA_MEMSET_NODE_PARAMS fill = *parameters;
    if (context != current) return CUDA_ERROR_INVALID_CONTEXT;
    if (fill.elementSize != 1 || fill.height != 1) return CUDA_ERROR_NOT_SUPPORTED;
    if (fill.width == 0 || !current->device.holds(fill.dst, fill.width)) return CUDA_ERROR_INVALID_VALUE;
    const auto run = [fill] {
      if (!current->device.holds(fill.dst, fill.width)) return CUDA_ERROR_ILLEGAL_ADDRESS;
      if (!is_idle()) std::memset(reinterpret_cast<void*>(fill.dst), fill.value, fill.width);
      return CUDA_SUCCESS;
    };
    return add_node(node, graph, dependencies, count, {{}, run});
  });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_MEMCPY3D* copy, CUcontext context) {
  return in_context([&] {
    if (context != current) return CUDA_ERROR_INVALID_CONTEXT;
    const bool offset = copy->srcXInBytes || copy->srcY || copy->srcZ || copy->dstXInBytes || copy->dstY || copy->dstZ;
    if (offset || copy->Height != 1 || copy->Depth != 1) return CUDA_ERROR_NOT_SUPPORTED;
    const size_t bytes = copy->WidthInBytes;
    const End to = end_of(copy->dstMemoryType, copy->dstHost, copy->dstDevice);
    const End from = end_of(copy->srcMemoryType, copy->srcHost, copy->srcDevice);
    const auto fits = [&](size_t pitch) { return pitch >= bytes && pitch <= largest_pitch; };
    const bool reserved = copy->srcLOD || copy->dstLOD || copy->reserved0 || copy->reserved1;
    if (bytes == 0 || reserved || !fits(copy->srcPitch) || !fits(copy->dstPitch) || !to.holds(bytes) || !from.holds(bytes)) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    const auto run = [=] { return run_copy(to, from, bytes); };
    return add_node(node, graph, dependencies, count, {{}, run, to.start, to.on_host() ? bytes : 0});
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  return in_context([&] {
    if (flags) return CUDA_ERROR_NOT_SUPPORTED;
    if (const auto refusal = CUresult(setting("TOPOLEARN_EMULATOR_GRAPH_ERROR", CUDA_SUCCESS))) return refusal;
    *executable = new CUgraphExec_st{current, {}};
    for (const auto& node : graph->nodes) (*executable)->nodes.push_back(*node);
    record("build", std::to_string(graph->nodes.size()));
    return CUDA_SUCCESS;
  });
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return in_context([&] {
    record("destroy", std::to_string(executable->nodes.size()));
    delete executable;
    return CUDA_SUCCESS;
  });
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return in_order([&] {
    if (!executable || executable->context != current) return CUDA_ERROR_INVALID_VALUE;
    if (stream) return CUDA_ERROR_NOT_SUPPORTED;
    record("submit", "graph");
    for (const CUgraphNode_st& node : executable->nodes) {
      if (node.result_bytes && !is_idle() && current->pinned.holds(node.result, node.result_bytes)) {
        std::memset(reinterpret_cast<void*>(node.result), 0xff, node.result_bytes);
      }
    }
    current->graph = [nodes = executable->nodes] { run_nodes(nodes); };
    return CUDA_SUCCESS;
  });
}
