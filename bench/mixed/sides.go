package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/smnn"
)

var errAnswersVary = errors.New("topolearn's answers differ from run to run")

// table is the two sides of a file, of which every fourth row is held out.
type table struct{ train, held *dataset.Dataset }

func (t table) regresses() bool { return t.held.TargetValues() != nil }

// readTable takes the options that the command line's train smnn would.
func readTable(path string) (t table, err error) {
	all, err := read.File(path, read.Options{Categorical: []string{read.Auto}, Keep: []string{"last"}})
	if err != nil {
		return t, err
	}
	options := read.Options{Categorical: []string{read.Auto}, Label: "class"}
	if all.Kept()[0].Name == "target" {
		options.Label, options.Target = "", "target"
	}
	if all, err = read.File(path, options); err != nil {
		return t, err
	}
	var train, held []int
	for i := range all.Len() {
		if i%4 == 3 {
			held = append(held, i)
		} else {
			train = append(train, i)
		}
	}
	if t.train, err = all.Subset(train); err != nil {
		return t, err
	}
	t.held, err = all.Subset(held)
	return t, err
}

// run is one side's fit and predict, as boosted.py prints it.
type run struct {
	Seconds float64  `json:"seconds"`
	Classes []string `json:"classes"`
	// Answers has, for each held-out row, its number or its probability of each class.
	Answers [][]float64 `json:"answers"`
}

// runOurs takes the defaults. It also returns the mean number of vertices in an answer.
func runOurs(t table) (r run, vertices float64, err error) {
	ctx := context.Background()
	runtime.GC()
	began := time.Now()
	model, err := smnn.Fit(ctx, t.train, smnn.Config{})
	if err != nil {
		return r, 0, err
	}
	predictions, err := model.Predict(ctx, t.held, nil)
	if err != nil {
		return r, 0, err
	}
	r = run{Seconds: time.Since(began).Seconds(), Classes: model.Classes()}
	for _, p := range predictions {
		if t.regresses() {
			r.Answers = append(r.Answers, []float64{p.Value})
		} else {
			r.Answers = append(r.Answers, p.Probabilities)
		}
	}
	explanations, err := model.ExplainAll(ctx, t.held, nil)
	if err != nil {
		return r, 0, err
	}
	for _, e := range explanations {
		vertices += float64(len(e.Vertices))
	}
	return r, vertices / float64(t.held.Len()), nil
}

func (b bench) runBoosted(path string) (r run, err error) {
	threads := strconv.Itoa(b.threads)
	process := exec.Command(b.python, b.script, path, threads)
	process.Env = append(os.Environ(), "OMP_NUM_THREADS="+threads)
	process.Stderr = os.Stderr
	output, err := process.Output()
	if err != nil {
		return r, fmt.Errorf("%s: %w", b.script, err)
	}
	return r, json.Unmarshal(output, &r)
}
