//go:build mpi

package mpi_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const cardCall = "stm " + labelled + " --grid 3x3 --epochs 3"

// useEmulator gives the machine two cards.
func useEmulator(t *testing.T) {
	emulator := os.Getenv("TOPOLEARN_EMULATOR")
	if emulator == "" {
		t.Skip("the program was built without CUDA")
	}
	t.Setenv("LD_LIBRARY_PATH", emulator)
	t.Setenv("TOPOLEARN_EMULATOR_CARDS", "2")
	writeRows(t)
}

// startOnCards trains on two ranks, each with its own log of the emulator's events.
// The second also gets some settings of the emulator's, such as FAULT='skip move_rows'.
func startOnCards(t *testing.T, call string, secondsSettings ...string) *job {
	t.Helper()
	script := "export TOPOLEARN_EMULATOR_LOG=events.$OMPI_COMM_WORLD_RANK; : > $TOPOLEARN_EMULATOR_LOG; "
	for _, setting := range secondsSettings {
		script += "test $OMPI_COMM_WORLD_RANK = 0 || export TOPOLEARN_EMULATOR_" + setting + "; "
	}
	arguments := strings.Fields("train " + call + " --mpi --threads 1 -o ranks.topo")
	return start(t, 2, slices.Concat([]string{"sh", "-c", script + `exec "$@"`, "sh", program}, arguments)...)
}

// events returns the lines of a rank's log that start with some words.
func events(t *testing.T, rank int, prefix string) []string {
	t.Helper()
	log, err := os.ReadFile(fmt.Sprint("events.", rank))
	check(t, err)
	return slices.DeleteFunc(slices.Collect(strings.Lines(string(log))), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}

func TestEachRankTakesItsOwnCard(t *testing.T) {
	useEmulator(t)
	t.Setenv("TOPOLEARN_PREFER_CARD", "1")
	want := alone(t, cardCall)
	for device, words := range map[string]string{"cuda": "ranks: 2, on cuda:0, cuda:1", "auto": "device: cuda:0"} {
		startOnCards(t, cardCall+" --device "+device).fails(0, words)
		wantModel(t, "ranks.topo", want)
		for rank := range 2 {
			if opened := events(t, rank, "retain"); !slices.Equal(opened, []string{fmt.Sprintln("retain", rank)}) {
				t.Errorf("under %s, rank %d opened %q", device, rank, opened)
			}
		}
	}
}

func TestRanksStartNoDriverForAShortJob(t *testing.T) {
	useEmulator(t)
	startOnCards(t, cardCall).succeeds()
	if calls := slices.Concat(events(t, 0, ""), events(t, 1, "")); len(calls) > 0 {
		t.Errorf("the driver was called: %q", calls[0])
	}
}

func TestARankWhoseCardFailsSaysSoAndGoesOnOnItsCPU(t *testing.T) {
	useEmulator(t)
	t.Setenv("TOPOLEARN_PREFER_CARD", "1")
	want := alone(t, cardCall)

	startOnCards(t, cardCall, "FAULT='skip move_rows'").fails(0, "rank 1: warning: staying on the cpu: cuda:1 failed its self-check")
	wantModel(t, "ranks.topo", want)

	// The card fails in its last sums but one, which are those of the second epoch.
	startOnCards(t, cardCall).succeeds()
	wantModel(t, "ranks.topo", want)
	var sums []int
	for number, launch := range events(t, 1, "launch") {
		if strings.Contains(launch, "move_rows") {
			sums = append(sums, number)
		}
	}
	crash := []string{"FAULT='crash move_rows'", fmt.Sprint("SOUND_LAUNCHES=", sums[len(sums)-2])}
	startOnCards(t, cardCall, crash...).fails(0, "rank 1: warning: cuda:1 failed, so the work goes on on the cpu")
	wantModel(t, "ranks.topo", want)

	startOnCards(t, cardCall+" --device cuda", crash...).fails(1, "IllegalAddress")
}
