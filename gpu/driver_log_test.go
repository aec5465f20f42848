//go:build gpu && cgo

package gpu_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// driverLog has a line for each of the emulator's events, such as "free 64" or
// "launch move_rows".
type driverLog struct {
	t    *testing.T
	path string
}

func emulatorLog(t *testing.T) driverLog {
	log := driverLog{t, filepath.Join(t.TempDir(), "emulator.log")}
	must(t, os.WriteFile(log.path, nil, 0o600))
	t.Setenv("TOPOLEARN_EMULATOR_LOG", log.path)
	return log
}

// after returns the rest of each line that has a prefix.
func (l driverLog) after(prefix string) (rests []string) {
	text, err := os.ReadFile(l.path)
	must(l.t, err)
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, prefix); found {
			rests = append(rests, strings.TrimSpace(rest))
		}
	}
	return rests
}

func (l driverLog) count(prefix string) int { return len(l.after(prefix)) }

// total adds up the bytes of an event.
func (l driverLog) total(event string) (total int) {
	for _, rest := range l.after(event) {
		bytes, err := strconv.Atoi(rest)
		must(l.t, err)
		total += bytes
	}
	return total
}

// clear forgets the events so far.
func (l driverLog) clear() { must(l.t, os.Truncate(l.path, 0)) }

func (l driverLog) wantNoLeak() {
	l.t.Helper()
	if built, destroyed := l.count("build"), l.count("destroy"); built != destroyed {
		l.t.Fatalf("%d graphs built, but %d destroyed", built, destroyed)
	}
	if taken, freed := l.total("allocate"), l.total("free"); taken != freed || l.count("retain") != l.count("release") {
		l.t.Fatalf("%d bytes and %d contexts taken, but %d and %d given back", taken, l.count("retain"), freed, l.count("release"))
	}
}

// openingCounts remembers the answers of countInOpening.
var openingCounts = map[string]int{}

// countInOpening returns how often an event comes in opening card 0, its
// self-check included. No fault may have been planted.
func countInOpening(t *testing.T, event string) int {
	t.Helper()
	if _, known := openingCounts[event]; !known {
		defer t.Setenv("TOPOLEARN_EMULATOR_LOG", os.Getenv("TOPOLEARN_EMULATOR_LOG"))
		log := emulatorLog(t)
		must(t, openCard(t).Close())
		openingCounts[event] = log.count(event)
	}
	return openingCounts[event]
}
