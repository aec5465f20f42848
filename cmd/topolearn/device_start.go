package main

import (
	"context"
	"os"
	"strings"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
)

// largeFileBytes is the data from which "auto" is likely to take a card. By its
// estimate, a SOM of a thousand units on that much takes 16 threads some seconds.
const largeFileBytes = 1 << 30

func (a *app) namesCard() bool { return strings.HasPrefix(a.deviceName, "cuda") }

// startDevice opens the device, and returns what waits for it. A card takes seconds
// to start, so it does that while the data is read. If it fails, it calls stopReading.
func (a *app) startDevice(stopReading context.CancelFunc) (wait func() (backend.Backend, error)) {
	wait = sync.OnceValues(a.device)
	start := func() {
		if _, err := wait(); err != nil {
			stopReading()
		}
	}
	if a.namesCard() {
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
