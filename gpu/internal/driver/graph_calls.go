//go:build gpu && cgo

package driver

// #include <cuda.h>
//
// // cu has no calls for graphs. Each of these adds a node that follows *last, and
// // makes it the last.
//
// static int add_launch(CUgraph graph, CUgraphNode* last, CUfunction function, unsigned blocks, unsigned threads,
//                       uint64_t* words, int count) {
//   void* arguments[count];
//   for (int i = 0; i < count; i++) arguments[i] = words + i;
//   CUDA_KERNEL_NODE_PARAMS launch = {
//       .func = function, .kernelParams = arguments,
//       .gridDimX = blocks, .gridDimY = 1, .gridDimZ = 1, .blockDimX = threads, .blockDimY = 1, .blockDimZ = 1};
//   CUgraphNode before = *last;
//   return cuGraphAddKernelNode(last, graph, before ? &before : 0, before != 0, &launch);
// }
//
// static int add_fill(CUgraph graph, CUgraphNode* last, CUcontext context, CUdeviceptr to, unsigned value, size_t bytes) {
//   CUDA_MEMSET_NODE_PARAMS fill = {.dst = to, .value = value, .elementSize = 1, .width = bytes, .height = 1};
//   CUgraphNode before = *last;
//   return cuGraphAddMemsetNode(last, graph, before ? &before : 0, before != 0, &fill, context);
// }
//
// static int add_copy(CUgraph graph, CUgraphNode* last, CUcontext context, CUdeviceptr to, _Bool to_host,
//                     CUdeviceptr from, _Bool from_host, size_t bytes) {
//   CUDA_MEMCPY3D copy = {
//       .dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstPitch = bytes, .dstHeight = 1,
//       .srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcPitch = bytes, .srcHeight = 1,
//       .WidthInBytes = bytes, .Height = 1, .Depth = 1};
//   if (to_host) {
//     copy.dstMemoryType = CU_MEMORYTYPE_HOST;
//     copy.dstHost = (void*)to;
//   } else {
//     copy.dstDevice = to;
//   }
//   if (from_host) {
//     copy.srcMemoryType = CU_MEMORYTYPE_HOST;
//     copy.srcHost = (void*)from;
//   } else {
//     copy.srcDevice = from;
//   }
//   CUgraphNode before = *last;
//   return cuGraphAddMemcpyNode(last, graph, before ? &before : 0, before != 0, &copy, context);
// }
import "C"

import (
	"cmp"
	"fmt"
	"unsafe"

	"gorgonia.org/cu"
)

// executable is a graph that the driver has made ready to launch. Its methods
// run on the device's thread.
type executable struct{ handle C.CUgraphExec }

// build adds the nodes one by one. Capturing a stream would be shorter, but fails
// if another user of the primary context waits for the card meanwhile.
//
//nolint:gocritic // It flags a comparison in the code that cgo generates.
func (e *executable) build(d *Device, nodes []node) error {
	var graph C.CUgraph
	err := failure(C.cuGraphCreate(&graph, 0))
	if err == nil {
		err = cmp.Or(e.instantiate(d, graph, nodes), failure(C.cuGraphDestroy(graph)))
	}
	if err != nil {
		return fmt.Errorf("%w: CUDA error %w", ErrNoGraph, err)
	}
	return nil
}

//nolint:gocritic // It flags a comparison in the code that cgo generates.
func (e *executable) instantiate(d *Device, graph C.CUgraph, nodes []node) error {
	var context C.CUcontext
	if err := failure(C.cuCtxGetCurrent(&context)); err != nil {
		return err
	}
	var last C.CUgraphNode
	for _, n := range nodes {
		var status C.int
		switch n.kind {
		case launchNode:
			words := (*C.uint64_t)(&n.arguments[0])
			status = C.add_launch(graph, &last, handleOf(d.functions[n.kernel]), C.uint(n.blocks), blockThreads, words, C.int(len(n.arguments)))
		case fillNode:
			status = C.add_fill(graph, &last, context, C.CUdeviceptr(n.to), C.uint(n.value), C.size_t(n.bytes))
		default:
			status = C.add_copy(graph, &last, context,
				C.CUdeviceptr(n.to), n.kind == readNode, C.CUdeviceptr(n.from), n.kind == writeNode, C.size_t(n.bytes))
		}
		if err := failure(status); err != nil {
			return err
		}
	}
	var handle C.CUgraphExec
	if err := failure(C.cuGraphInstantiateWithFlags(&handle, graph, 0)); err != nil {
		return err
	}
	e.handle = handle
	return nil
}

// launch uses the default stream, which orders the graph with the queue's other work.
func (e *executable) launch() error {
	return explain("launching a graph", failure(C.cuGraphLaunch(e.handle, nil)))
}

func (e *executable) destroy() error {
	handle := e.handle
	if handle == nil {
		return nil
	}
	e.handle = nil
	return explain("freeing a graph", failure(C.cuGraphExecDestroy(handle)))
}

// handleOf returns the one field of a cu.Function, which cu does not export.
func handleOf(function cu.Function) C.CUfunction {
	return *(*C.CUfunction)(unsafe.Pointer(&function))
}

// failure returns a status as cu's calls do, with nil for success.
func failure[Status ~int32 | ~uint32](status Status) error {
	if status == C.CUDA_SUCCESS {
		return nil
	}
	return result(cu.Success, int(status))
}
