package main

import (
	"context"
	"os"
	"strings"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
)

// largeFileBytes is the data from which "auto" is likely to take a card. A SOM of
// a thousand units on that much takes 16 threads about as long as a card's start.
const largeFileBytes = 1 << 30

// startDevice opens the device for training on some files, and returns what waits
// for it. A card takes seconds to start, so it does that while the files are read.
// If it fails, it calls stopReading.
func (a *app) startDevice(paths []string, stopReading context.CancelFunc) (wait func() (backend.Backend, error)) {
	a.deviceOptions.StartEarly = totalBytes(paths) >= largeFileBytes
	wait = sync.OnceValues(a.device)
	start := func() {
		if _, err := wait(); err != nil {
			stopReading()
		}
	}
	if strings.HasPrefix(a.deviceName, "cuda") {
		go start()
	} else {
		start()
	}
	return wait
}

// totalBytes leaves out what has no size, such as standard input.
func totalBytes(paths []string) (total int64) {
	for _, path := range paths {
		if file, err := os.Stat(path); err == nil {
			total += storedBytes(path, file)
		}
	}
	return total
}
