// Under the race detector, sync.Pool drops the JSON package's buffers on purpose, so it allocates more.

//go:build !race

package main

import (
	"io"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/internal/enginetest"
)

func TestAConfusionTableIsPrintedARowAtATime(t *testing.T) {
	const classes = 1000
	scores := scoresWith(slices.Repeat([][]int{make([]int, classes)}, classes))
	var err error
	allocated := enginetest.Allocated(func() { err = evaluation{Scores: scores}.writeJSON(io.Discard) })
	if err != nil || allocated > classes*classes {
		t.Errorf("allocated %d bytes: %v", allocated, err)
	}
}
