package engine

import (
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// The CPU's speeds are round figures from docs/benchmarks.md. No card has been
// timed, so its costs are guesses, and its arithmetic is counted as free.
const (
	// startSeconds is what a session must save for a card to be started. A driver
	// that is not kept loaded takes seconds.
	startSeconds = 5

	// mapWorkASecond is one thread's rows x units x columns.
	mapWorkASecond = 1e11
	// winnerColumns is how many columns choosing a winner counts as.
	winnerColumns = 8
	// networkWorkASecond is one thread's coordinates x classes.
	networkWorkASecond = 5e8

	// copiedBytesASecond is the speed of a copy from pageable memory.
	copiedBytesASecond = 5e9
	// The driver's calls take this long for a session's allocations, for a map's
	// pass and for a network's batch.
	sessionSeconds = 0.02
	passSeconds    = 2e-3
	batchSeconds   = 4e-5
)

// secondsSavedOnMap estimates how much sooner an open card would finish than the CPU.
func secondsSavedOnMap(spec backend.MapSpec, threads int) float64 {
	if spec.HostSteps {
		// Each small batch waits for dozens of calls, and the host does most of the work anyway.
		return 0
	}
	rows := float64(spec.Rows)
	passes := float64(max(1, spec.Passes))
	work := passes * rows * float64(spec.Units) * float64(spec.Columns+winnerColumns)
	rowBytes := 4 * rows * float64(spec.Columns)
	if spec.ByteOffsets != nil {
		rowBytes /= 4
	}
	onCPU := work / mapWorkASecond / float64(threads)
	onCard := sessionSeconds + rowBytes/copiedBytesASecond + passes*passSeconds
	return onCPU - onCard
}

// secondsSavedOnNetwork is the same for a network.
func secondsSavedOnNetwork(spec backend.SimplicialSpec, threads int) float64 {
	// A card holds a coordinate's index and value twice: by row and by vertex.
	const coordinateBytes = 2 * (4 + 8)
	batches := float64(len(spec.BatchStarts) - 1)
	if batches < 1 {
		// Copying the logits back takes about as long as computing them.
		return 0
	}
	coordinates := float64(spec.Coordinates.Starts[slices.Max(spec.BatchStarts)])
	passes := float64(max(1, spec.Passes))
	weightBytes := 8 * float64(spec.Vertices) * float64(spec.Classes)
	copied := coordinates*coordinateBytes + passes*weightBytes
	onCPU := passes * coordinates * float64(spec.Classes) / networkWorkASecond / float64(threads)
	onCard := sessionSeconds + copied/copiedBytesASecond + passes*batches*batchSeconds
	return onCPU - onCard
}
