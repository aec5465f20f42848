//go:build release

package checks

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"strconv"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/smnn"
)

// labelling is a CPU that labels, for the profiler, the steps that a card would take.
type labelling struct{ *cpu.Backend }

func labelled(ctx context.Context, step string, do func() error) (err error) {
	pprof.Do(ctx, pprof.Labels("backend", step), func(context.Context) { err = do() })
	return err
}

func (l labelling) AddOuterProducts(ctx context.Context, p backend.OuterProducts) error {
	return labelled(ctx, "products", func() error { return l.Backend.AddOuterProducts(ctx, p) })
}

func (l labelling) OpenNeighbours(ctx context.Context, spec backend.NeighbourSpec) (backend.NeighbourSession, error) {
	session, err := l.Backend.OpenNeighbours(ctx, spec)
	return labellingSearch{session}, err
}

func (l labelling) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	session, err := l.Backend.OpenSimplicial(ctx, spec)
	return labellingNetwork{session}, err
}

type labellingSearch struct{ backend.NeighbourSession }

func (l labellingSearch) Search(ctx context.Context, queries []*backend.Query) error {
	return labelled(ctx, "search", func() error { return l.NeighbourSession.Search(ctx, queries) })
}

type labellingNetwork struct{ backend.SimplicialSession }

func (l labellingNetwork) Step(ctx context.Context, batches []int, rate float64) (loss float64, err error) {
	err = labelled(ctx, "epochs", func() error {
		loss, err = l.SimplicialSession.Step(ctx, batches, rate)
		return err
	})
	return loss, err
}

// labelledShare returns the share of a profile's samples that carry a step's label.
func labelledShare(t *testing.T, profile, step string) float64 {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "go", "tool", "pprof", "-top", "-nodefraction=0", "-tagfocus=backend="+step, profile).CombinedOutput()
	found := regexp.MustCompile(`accounting for \S+, ([\d.]+)% of`).FindSubmatch(output)
	if err != nil || found == nil {
		t.Fatalf("%v: %s", err, output)
	}
	percent, err := strconv.ParseFloat(string(found[1]), 64)
	if err != nil {
		t.Fatal(err)
	}
	return percent / 100
}

// The profile includes reading the files.
func TestSMNNSpendsMostOfItsTimeBehindTheBackend(t *testing.T) {
	images, labels := publicFile(t, "mnist/train-images-idx3-ubyte.gz"), publicFile(t, "mnist/train-labels-idx1-ubyte.gz")
	profile, err := os.Create(filepath.Join(t.TempDir(), "cpu.profile"))
	if err != nil {
		t.Fatal(err)
	}
	if err := pprof.StartCPUProfile(profile); err != nil {
		t.Fatal(err)
	}
	data, err := read.File(images, read.Options{LabelsFile: labels})
	if err == nil {
		_, err = smnn.Fit(t.Context(), data, smnn.Config{Preparation: dataset.Preparation{Components: 50}, Backend: labelling{cpu.Default()}})
	}
	pprof.StopCPUProfile()
	if err := errors.Join(err, profile.Close()); err != nil {
		t.Fatal(err)
	}
	all := 0.0
	for _, step := range []string{"search", "products", "epochs"} {
		share := labelledShare(t, profile.Name(), step)
		t.Logf("%s: %.3f", step, share)
		all += share
	}
	smnnReaches(t, "the share behind the backend", all, 0.75)
}
