package main

import (
	"os"
	"runtime/debug"
)

const (
	// programBytes is the memory of the code, which the garbage collector does not count.
	programBytes = 24 << 20
	leastHeap    = 64 << 20
)

// collectWithin has the garbage collector keep to a limit, if there is one. Under
// a small one it would do little else.
func collectWithin(limit int64) {
	if limit > 0 {
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), max(limit-programBytes, leastHeap)))
	}
}

// collectSoonerIfLarge keeps garbage from growing to the size of a large model, as
// Go would let it. A model has few pointers, so collecting costs little.
func collectSoonerIfLarge(path string) {
	const largeFile = 32 << 20
	if file, err := os.Stat(path); err == nil && file.Size() > largeFile {
		collectSooner()
	}
}

func collectSooner() {
	const percent = 25
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
