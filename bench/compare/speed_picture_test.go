//go:build linux

package main

import (
	"os"
	"slices"
	"testing"
)

func TestThePictureOfSpeedReadsWhatTheTableWrites(t *testing.T) {
	page := header("Workload", "Fastest peer", "Fit") + row("Rows, k = 8", "faiss", "**0.45x** (2 / 0.9)", "9x") + row("Trees", "0.91 / 0.90", "1.5x")
	if got, err := recordedLines(page); err != nil || !slices.Equal(got, []recordedLine{{"Rows, k = 8", "faiss", 0.45}}) {
		t.Errorf("got %v, %v", got, err)
	}
	recorded, err := os.ReadFile("../../docs/benchmarks.md")
	if err != nil {
		t.Fatal(err)
	}
	if lines, err := recordedLines(string(recorded)); err != nil || len(lines) == 0 || !conditionsPattern.Match(recorded) || !sweepPattern.Match(recorded) {
		t.Errorf("the recorded page gives %d lines (%v), or lacks its machine or its sweep", len(lines), err)
	}
}
