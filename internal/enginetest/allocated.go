package enginetest

import "runtime"

// Allocated returns the bytes that the process allocates during a call. A test that
// uses it must not run in parallel with others.
func Allocated(call func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}
