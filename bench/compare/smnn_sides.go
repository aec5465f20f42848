//go:build linux

package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// The SMNN may be so much less accurate than the SVC.
const accuracyAllowance = 0.01

// contest is a call of our Go API against a script. Each side runs in its own
// process, and prints its seconds and an answer.
type contest struct {
	// ours loads what it needs, and returns the call to time.
	ours func(*bench) (func() (answer float64, err error), error)
	// peerCall writes the script's input, and returns its name and arguments.
	peerCall      func(*bench) ([]any, error)
	peer, setting string
	// quality describes an answer, and agrees says whether ours will do.
	quality func(answer float64) string
	agrees  func(ours, theirs float64) bool
}

var contests = map[string]contest{
	"letter":    classification((*bench).letter, 0),
	"mnist50":   classification((*bench).mnistParts, 50),
	"delaunay2": triangulation(100_000, 2),
	"delaunay4": triangulation(10_000, 4),
}

func contestSides(name string) func(*bench) ([]side, error) {
	return func(b *bench) ([]side, error) {
		c := contests[name]
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		call, err := c.peerCall(b)
		if err != nil {
			return nil, err
		}
		var ourAnswer float64
		return []side{
			{name: ours, setting: smnnSetting, run: func() (t timing, err error) {
				t, ourAnswer, err = c.time(b, self, "-ours", name, "-data", b.data, "-threads", b.threads)
				return t, err
			}},
			{name: c.peer, setting: c.setting, run: func() (timing, error) {
				t, theirs, err := c.time(b, append([]any{b.python}, call...)...)
				if err == nil && !c.agrees(ourAnswer, theirs) {
					err = fmt.Errorf("it has %s, and we have %s", t.Quality, c.quality(ourAnswer))
				}
				return t, err
			}},
		}, nil
	}
}

func (c contest) time(b *bench, command ...any) (t timing, answer float64, err error) {
	process, err := b.execute(command...)
	var seconds float64
	if err == nil {
		_, err = fmt.Sscan(process.Output, &seconds, &answer)
	}
	return timing{Seconds: []float64{seconds}, Megabytes: process.Megabytes, Quality: c.quality(answer)}, answer, err
}

// split holds the training rows and the test rows.
type split [2]*dataset.Dataset

func classification(load func(*bench) (split, error), components int) contest {
	return contest{
		ours: func(b *bench) (func() (float64, error), error) {
			parts, err := load(b)
			return func() (float64, error) { return fitAndPredict(parts, components) }, err
		},
		peerCall: func(b *bench) ([]any, error) {
			parts, err := load(b)
			for k, name := range []string{"train.npy", "test.npy"} {
				if err == nil {
					err = writeWithClasses(b.file(name), parts[k], parts[0].Classes())
				}
			}
			return []any{b.script("svc.py"), b.scratch, components}, err
		},
		peer: "scikit-learn", setting: "SVC, C=10",
		quality: func(accuracy float64) string { return fmt.Sprintf("accuracy %.4f", accuracy) },
		agrees:  func(ours, theirs float64) bool { return ours >= theirs-accuracyAllowance },
	}
}

func writeWithClasses(path string, data *dataset.Dataset, classes []string) error {
	var values []float64
	for i := range data.Len() {
		values = append(append(values, data.Row(nil, i)...), float64(slices.Index(classes, data.Label(i))))
	}
	return writeMatrix(path, values, len(values)/data.Len())
}

func triangulation(count, width int) contest {
	return contest{
		ours: func(*bench) (func() (float64, error), error) {
			return prepareTriangulation(uniformPoints(count, width), width)
		},
		peerCall: func(b *bench) ([]any, error) {
			return []any{b.script("delaunay.py"), b.file("points.npy")}, writeMatrix(b.file("points.npy"), uniformPoints(count, width), width)
		},
		peer: "SciPy", setting: "Qhull",
		quality: func(fingerprint float64) string { return fmt.Sprintf("simplices %013x", uint64(fingerprint)) },
		agrees:  func(ours, theirs float64) bool { return ours == theirs },
	}
}
