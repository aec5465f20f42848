//go:build gpu && cgo

package gpu

import "github.com/topolearn/topolearn/engine/backend"

// SetLaunchRows lets small data span several launches.
func (b *Backend) SetLaunchRows(rows int) {
	for _, c := range b.cards {
		c.launchRows = rows
	}
}

// Stream makes a session act as if it had run out of memory once.
func Stream(session any) {
	switch s := session.(type) {
	case *sharedMap:
		for _, share := range s.shares {
			share.shrink()
		}
	default:
		s.(interface{ shrink() bool }).shrink()
	}
}

// CrowdedRows returns how many rows of the last launch the screen handed on.
func CrowdedRows(session backend.MapSession) (int, error) {
	s := session.(*mapSession)
	var count [1]int64
	s.search.crowdedCount.Read(s.queue, count[:])
	return int(count[0]), s.queue.Wait()
}

// ReadsSideBySide says whether one card could ask for a chunk while another copies its own.
func ReadsSideBySide(spec backend.MapSpec) (free bool, err error) {
	source := &sharedSource{spec: spec}
	err = source.read(0, 1, func(int, backend.Chunk) {
		free = source.mutex.TryLock()
		if free {
			source.mutex.Unlock()
		}
	})
	return free, err
}
