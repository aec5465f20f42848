package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

const demoHoldout = 0.25

// demoTable is a CSV file, perhaps gzipped, with a header and a line for each row.
type demoTable struct {
	file     string
	contents []byte
	options  read.Options
	models   []demoModel
}

// split writes the table, and the rows that it holds out as a file of their own, so that
// a reader can see which they were. It returns the rest, and the rows of that file.
func (d *demo) split(table demoTable) (training, held *dataset.Dataset, err error) {
	all, err := read.From(bytes.NewReader(table.contents), table.file, table.options)
	if err != nil {
		return nil, nil, err
	}
	if training, held, err = all.Split(demoHoldout, 0); err != nil {
		return nil, nil, err
	}
	lines, err := table.lines()
	if err != nil {
		return nil, nil, err
	}
	heldText := slices.Clone(lines[0])
	for i := range held.Len() {
		heldText = append(heldText, lines[1+held.Position(i)]...)
	}
	name, _, _ := strings.Cut(table.file, ".")
	heldFile := name + "-held-out.csv"
	if err := d.files.add(table.file, copying(bytes.NewReader(table.contents))); err != nil {
		return nil, nil, err
	}
	if err := d.files.add(heldFile, copying(bytes.NewReader(heldText))); err != nil {
		return nil, nil, err
	}
	held, err = read.From(bytes.NewReader(heldText), heldFile, read.Options{Like: new(training.Schema()), KeepOthers: true})
	return training, held, err
}

func (t demoTable) lines() ([][]byte, error) {
	if filepath.Ext(t.file) != ".gz" {
		return slices.Collect(bytes.Lines(t.contents)), nil
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(t.contents))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(unpacked)
	return slices.Collect(bytes.Lines(text)), err
}
