// Libtopolearn is the engine as a C library, for Python and other languages. topolearn.h
// describes it. This file only converts C's types; package bridge does the work.
package main

// #include "topolearn.h"
import "C"

import (
	"time"
	"unsafe"

	"github.com/topolearn/topolearn/cmd/libtopolearn/internal/bridge"
	"github.com/topolearn/topolearn/engine/model"
)

var handles bridge.Handles

func main() {}

func newJob(handle C.topolearn_handle, request *C.topolearn_text, buffers *C.topolearn_input, count C.int) *bridge.Job {
	var inputs [][]byte
	if buffers != nil && count > 0 {
		for _, buffer := range unsafe.Slice(buffers, count) {
			inputs = append(inputs, bytesOf(buffer))
		}
	}
	m, _ := handles.Get(uint64(handle)).(model.Model)
	return bridge.NewJob(m, C.GoString(request), inputs)
}

func bytesOf(buffer C.topolearn_input) []byte {
	if buffer.data == nil {
		return nil
	}
	return unsafe.Slice((*byte)(buffer.data), buffer.bytes)
}

func jobOf(handle C.topolearn_handle) (*bridge.Job, bool) {
	job, found := handles.Get(uint64(handle)).(*bridge.Job)
	return job, found
}

// lend takes bytes that their job has pinned.
func lend(bytes []byte) C.topolearn_buffer {
	if len(bytes) == 0 {
		return C.topolearn_buffer{}
	}
	return C.topolearn_buffer{data: unsafe.Pointer(&bytes[0]), bytes: C.size_t(len(bytes))}
}

//export topolearn_start
func topolearn_start(m C.topolearn_handle, request *C.topolearn_text, buffers *C.topolearn_input, count C.int) C.topolearn_handle {
	job := newJob(m, request, buffers, count)
	go job.Run()
	return C.topolearn_handle(handles.Add(job))
}

//export topolearn_run
func topolearn_run(m C.topolearn_handle, request *C.topolearn_text, buffers *C.topolearn_input, count C.int) C.topolearn_handle {
	job := newJob(m, request, buffers, count)
	job.Run()
	return C.topolearn_handle(handles.Add(job))
}

//export topolearn_wait
func topolearn_wait(handle C.topolearn_handle, milliseconds C.int) C.int {
	job, found := jobOf(handle)
	if found && !job.Wait(time.Duration(milliseconds)*time.Millisecond) {
		return 0
	}
	return 1
}

//export topolearn_progress
func topolearn_progress(handle C.topolearn_handle) C.topolearn_buffer {
	job, found := jobOf(handle)
	if !found {
		return lend(nil)
	}
	return lend(job.Progress())
}

//export topolearn_reply
func topolearn_reply(handle C.topolearn_handle) C.topolearn_buffer {
	job, found := jobOf(handle)
	if !found {
		return lend(nil)
	}
	return lend(job.Reply())
}

//export topolearn_output
func topolearn_output(handle C.topolearn_handle, index C.int) C.topolearn_buffer {
	job, found := jobOf(handle)
	if !found {
		return lend(nil)
	}
	return lend(job.Output(int(index)))
}

//export topolearn_model
func topolearn_model(handle C.topolearn_handle) C.topolearn_handle {
	job, found := jobOf(handle)
	if !found || job.Made() == nil {
		return 0
	}
	return C.topolearn_handle(handles.Add(job.Made()))
}

//export topolearn_cancel
func topolearn_cancel(handle C.topolearn_handle) {
	if job, found := jobOf(handle); found {
		job.Cancel()
	}
}

//export topolearn_free
func topolearn_free(handle C.topolearn_handle) {
	if job, isJob := handles.Remove(uint64(handle)).(*bridge.Job); isJob {
		job.Close()
	}
}
