package atomicfile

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

// Abandon removes the temporary file of every unfinished Write. It is for a
// program that is about to exit without waiting for them: from then on, a Write
// never returns.
func Abandon() {
	pending.Lock()
	for name := range pending.names {
		_ = os.Remove(name)
	}
}
