//go:build gpu && cgo

package gpu_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	mapCall     = "stm table.csv --label class --grid 4x5 --epochs 3"
	networkCall = "smnn table.csv --label class --epochs 3"
	stayed      = "warning: staying on the cpu: "
	wentOn      = "warning: cuda:0 failed, so the work goes on on the cpu: "
)

// preferCard lets auto take the emulator for work that is small enough for it.
func preferCard(t *testing.T) program {
	needEmulator(t)
	t.Setenv("TOPOLEARN_PREFER_CARD", "1")
	return newProgram(t)
}

// fallBack trains under auto, and expects one warning and the CPU as the device.
func (p program) fallBack(t *testing.T, call, warning string) {
	t.Helper()
	p.train(t, call+" --device cpu -o cpu.topo", "cpu")
	if notices := p.train(t, call+" -o auto.topo", "cpu"); strings.Count(notices, warning) != 1 {
		t.Errorf("want %q once in:\n%s", warning, notices)
	}
}

func (p program) wantFallbackToCPUsModel(t *testing.T, call, warning string) {
	t.Helper()
	p.fallBack(t, call, warning)
	if !bytes.Equal(p.read(t, "auto.topo"), p.read(t, "cpu.topo")) {
		t.Error("the model files differ")
	}
}

func TestAFaultyKernelLeavesAutoWithTheCPUsModelAndStopsCUDA(t *testing.T) {
	p := preferCard(t)
	for _, c := range []struct{ fault, call, wrong string }{
		{"-3 move_rows", mapCall, "its sums differ"},
		{"skip spread_axis", mapCall, "its updated prototypes differ"},
		{"-3 step_weights", networkCall, "its weights and loss differ"},
		{"+3 move_rows", mapCall, "IllegalAddress"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			t.Setenv("TOPOLEARN_EMULATOR_FAULT", c.fault)
			p.wantFallbackToCPUsModel(t, c.call, stayed+"cuda:0 failed its self-check")
			p.wantRefusal(t, "cuda", "failed its self-check .*"+c.wrong)
		})
	}
}

func TestACardThatWillNotOpenLeavesAutoWithTheCPUsModel(t *testing.T) {
	p := preferCard(t)
	for setting, value := range map[string]string{
		"INIT_ERROR": "803", "CAPABILITY": "61", "MEMORY": "1000", "FAULT": "unloadable move_rows",
	} {
		t.Run(setting, func(t *testing.T) {
			t.Setenv("TOPOLEARN_EMULATOR_"+setting, value)
			p.wantFallbackToCPUsModel(t, mapCall, stayed)
		})
	}
}

// midway returns the number of an event, counted from a process's first, that
// comes when a sound card is some way through a job.
func (p program) midway(t *testing.T, call string, share float64, events ...string) string {
	t.Helper()
	log := emulatorLog(t)
	p.train(t, call+" -o sound.topo", "cuda:0")
	opening, all := 0, 0
	for _, event := range events {
		opening += countInOpening(t, event)
		all += log.count(event)
	}
	return strconv.Itoa(opening + int(share*float64(all-opening)))
}

func TestAnErrorInMidTrainingLeavesAutoWithTheCPUsModel(t *testing.T) {
	p := preferCard(t)
	copies := []string{"write", "read", "stream"}
	for _, kernel := range []string{"choose_winners", "move_rows", "move_prototypes"} {
		t.Run("a crash in "+kernel, func(t *testing.T) {
			t.Setenv("TOPOLEARN_EMULATOR_SOUND_LAUNCHES", p.midway(t, mapCall, 0.5, "launch"))
			t.Setenv("TOPOLEARN_EMULATOR_FAULT", "crash "+kernel)
			p.wantFallbackToCPUsModel(t, mapCall, wentOn)
			if _, errors, status := p.run(t, "train "+mapCall+" --device cuda -o cuda.topo"); status != 1 || !strings.Contains(errors, "IllegalAddress") {
				t.Errorf("--device cuda: got exit %d and %q, want the card's error", status, errors)
			}
		})
	}
	t.Run("a failed copy", func(t *testing.T) {
		t.Setenv("TOPOLEARN_EMULATOR_FAILING_COPY", p.midway(t, mapCall, 0.5, copies...))
		p.wantFallbackToCPUsModel(t, mapCall, wentOn)
	})
	t.Run("a failed copy of rows that stream from the disk to the card", func(t *testing.T) {
		const call = "som long.csv --label class --grid 3x3 --epochs 2 --init random --max-memory 200KB"
		t.Setenv("TOPOLEARN_EMULATOR_MEMORY", "360000")
		t.Setenv("TOPOLEARN_EMULATOR_FAILING_COPY", p.midway(t, call, 0.1, copies...))
		log := emulatorLog(t)
		p.wantFallbackToCPUsModel(t, call, wentOn)
		if log.count("refuse") == 0 || log.count("stream") <= countInOpening(t, "stream") {
			t.Error("no rows were streamed before the failure")
		}
		log.wantNoLeak()
	})
	t.Run("a map too large for the card", func(t *testing.T) {
		t.Setenv("TOPOLEARN_EMULATOR_MEMORY", "360000")
		p.wantFallbackToCPUsModel(t, "som table.csv --label class --grid 60x60 --epochs 2", wentOn+"the card is out of memory")
	})
	t.Run("a crash in a network's step", func(t *testing.T) {
		t.Setenv("TOPOLEARN_EMULATOR_SOUND_LAUNCHES", p.midway(t, networkCall, 0.5, "launch"))
		t.Setenv("TOPOLEARN_EMULATOR_FAULT", "crash step_weights")
		p.fallBack(t, networkCall, wentOn)
		// The files differ in the recorded loss of the epochs that the card finished.
		if got, want := p.weights(t, "auto.topo"), p.weights(t, "cpu.topo"); len(want) == 0 || !slices.Equal(got, want) {
			t.Error("the weights differ")
		}
	})
}

func TestAutoTakesTheNextCardThatWorks(t *testing.T) {
	p := preferCard(t)
	t.Setenv("TOPOLEARN_EMULATOR_CARDS", "2")
	t.Setenv("TOPOLEARN_EMULATOR_FAILING_COPY", "1")
	if notices := p.train(t, mapCall+" -o auto.topo", "cuda:1"); !strings.Contains(notices, "cuda:0 failed its self-check") {
		t.Errorf("want the first card's failure in:\n%s", notices)
	}
}

// wantNoDriver trains k-means with 100 units and its default cap on epochs, and
// then uses it. One thread is the CPU at its slowest.
func (p program) wantNoDriver(t *testing.T, images string) {
	log := emulatorLog(t)
	p.train(t, "kmeans "+images+" --units 100 --threads 1 -o digits.topo", "cpu")
	p.succeed(t, "predict digits.topo "+images+" --threads 1 -o digits.csv")
	p.succeed(t, "eval digits.topo "+images+" --threads 1")
	if log.count("") > 0 {
		t.Errorf("the driver was called: %q", log.after("")[0])
	}
}

func TestAutoStartsNoDriverForKMeansOfTheShapeOfMNIST(t *testing.T) {
	const rows, side, shapes = 60_000, 28, 100
	needEmulator(t)
	p := newProgram(t)
	images, err := binary.Append([]byte{0, 0, 8, 3}, binary.BigEndian, []uint32{rows, side, side})
	must(t, err)
	// Copies of a few images make k-means converge at once, and keep the test short.
	distinct := make([]byte, shapes*side*side)
	_, err = rand.NewChaCha8([32]byte{}).Read(distinct)
	must(t, err)
	p.write(t, "digits.idx", append(images, bytes.Repeat(distinct, rows/shapes)...))
	p.wantNoDriver(t, "digits.idx")
}
