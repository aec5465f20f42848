package fileout

import (
	"os"
	"sync"
)

// pending holds the names of the temporary files that exist. Its lock is held
// while one is made, so Abandon misses none.
var pending = struct {
	sync.Mutex
	names map[string]bool
}{names: map[string]bool{}}

// Abandon removes the temporary file of every unfinished Write, and each Scratch. It is for a
// program that is about to exit without waiting for them: from then on, a Write
// never returns.
func Abandon() {
	pending.Lock()
	for name := range pending.names {
		_ = os.RemoveAll(name)
	}
}

// Scratch makes a temporary folder for a library's own files. Abandon removes it,
// unless remove has.
func Scratch() (folder string, remove func(), err error) {
	pending.Lock()
	defer pending.Unlock()
	folder, err = os.MkdirTemp("", "topolearn-")
	if err != nil {
		return "", nil, err
	}
	pending.names[folder] = true
	return folder, func() {
		pending.Lock()
		defer pending.Unlock()
		_ = os.RemoveAll(folder)
		delete(pending.names, folder)
	}, nil
}
