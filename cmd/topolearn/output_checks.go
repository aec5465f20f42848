package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const modelEnding = ".topo"

// Endings that promise a format, so that another must not be written under them.
var (
	jsonEndings  = []string{".json", ".jsonl"}
	otherEndings = []string{
		".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".npy", ".npz", ".gz", ".lrn", ".wts", ".umx", ".bm",
		".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".html", ".htm",
	}
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// checkOutput refuses, before any long work, a file that could not be written
// or that would replace an input. An input may be a pattern.
func checkOutput(path string, inputs ...string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	switch {
	case err != nil:
		return nil
	case existing.IsDir():
		return errors.New("cannot write " + path + ": it is a folder")
	case existing.Mode().IsRegular() && slices.ContainsFunc(inputs, func(input string) bool { return namesFile(input, existing) }):
		return wrongCallf("%s is both an input and the output: give -o another name", path)
	}
	return nil
}

func namesFile(pattern string, file os.FileInfo) bool {
	// A name that is no valid pattern still stands for itself.
	matches, _ := filepath.Glob(pattern)
	return slices.ContainsFunc(append(matches, pattern), func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(file, other)
	})
}

// checkModelOutput also saves a file of data from a misplaced -o.
func checkModelOutput(path string, inputs ...string) error {
	if err := checkOutput(path, inputs...); err != nil {
		return err
	}
	if path == "-" {
		return wrongCallf("a model cannot go to standard output: give -o a name that ends in %s", modelEnding)
	}
	if slices.Contains(slices.Concat([]string{".csv", ".txt"}, jsonEndings, otherEndings), extension(path)) {
		return wrongCallf("a model cannot be written as %s: end its name in %s", path, modelEnding)
	}
	return nil
}

// checkTableEnding refuses a name that promises something other than the rows
// that newRowWriter writes. The command itself writes the endings in also.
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
	return nil
}
