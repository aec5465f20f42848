package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/modelfile"
)

const modelEnding = ".topo"

// Endings that promise a format, so that another must not be written under them.
var (
	jsonEndings  = []string{".json", ".jsonl"}
	otherEndings = []string{
		".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".npy", ".npz", ".gz", ".lrn", ".wts", ".umx", ".bm",
		".bz2", ".zst", ".zip", ".arff", ".mtx",
		".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".html", ".htm",
	}
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// checkOutput refuses, before any long work, a file that could not be written
// or that would replace an input.
func checkOutput(path string, inputs ...string) error {
	if path == "" || path == "-" {
		return nil
	}
	if isInput(path, inputs) {
		return wrongCallf("%s is both an input and the output: give -o another name", path)
	}
	return fileout.Check(path)
}

func isInput(path string, inputs []string) bool {
	return slices.ContainsFunc(inputs, func(input string) bool { return reads(input, path) })
}

// checkModelOutput is checkOutput for a model, which may replace only a model.
// That saves a file of data from a misplaced -o, whatever its name.
func checkModelOutput(path string, inputs ...string) error {
	if path == "-" {
		return wrongCallf("a model cannot go to standard output: give -o a name that ends in %s", modelEnding)
	}
	if err := checkOutput(path, inputs...); err != nil {
		return err
	}
	if slices.Contains(slices.Concat([]string{".csv", ".txt"}, jsonEndings, otherEndings), extension(path)) {
		return wrongCallf("a model cannot be written as %s: end its name in %s", path, modelEnding)
	}
	if file, err := os.Stat(path); err != nil || !file.Mode().IsRegular() || file.Size() == 0 {
		return nil
	}
	kind, err := modelfile.KindOf(path)
	switch {
	case kind == modelfile.CheckpointKind:
		return fmt.Errorf("%s is a checkpoint, so a model does not replace it: give -o another name", path)
	case !errors.Is(err, modelfile.ErrNotModel):
		return err
	case extension(path) == modelEnding:
		// It is a model that was cut short, and is being trained again.
		return nil
	}
	return fmt.Errorf("%s is not a model, so it is not replaced: give -o a name that ends in %s", path, modelEnding)
}

// checkTableEnding refuses a name that promises something other than the rows
// that newRowWriter writes, or that is a model's whatever its ending. The
// command itself writes the endings in also.
func (a *app) checkTableEnding(path string, also ...string) error {
	switch ending := extension(path); {
	case slices.Contains(also, ending):
	case slices.Contains(jsonEndings, ending) && !a.json:
		return wrongCallf("%s would hold CSV: add --json, or name a .csv file", path)
	case ending == ".csv" && a.json:
		return wrongCallf("%s would hold JSON: drop --json, or name a .jsonl file", path)
	case ending == modelEnding || slices.Contains(otherEndings, ending):
		return wrongCallf("this cannot be written as %s: name a %s file", ending, orList(append([]string{".csv"}, also...)))
	}
	if _, err := modelfile.KindOf(path); err == nil {
		return fmt.Errorf("%s is a model or a checkpoint, so it is not replaced: give -o another name", path)
	}
	return nil
}
