package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/cmd/topolearn/internal/somoclu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/modelfile"
)

func (m *mapTrainer) inputFiles() []string { return []string{m.startFile, m.anchorsFile} }

func (m *mapTrainer) readInputs(schema dataset.Schema) (err error) {
	m.classes = schema.Classes
	if m.startFile != "" {
		if err := m.readStart(schema); err != nil {
			return err
		}
	}
	if m.anchorsFile != "" {
		m.config.Anchors, err = readAnchors(m.anchorsFile)
	}
	return err
}

// readStart reads the prototypes that --init names.
func (m *mapTrainer) readStart(schema dataset.Schema) (err error) {
	if _, notModel := modelfile.KindOf(m.startFile); notModel == nil {
		m.config.Init, err = stm.Load(m.startFile)
		return err
	}
	options := read.Options{Like: &schema, Totals: "no", Notice: m.notice}
	if schema.Missing == dataset.MissingKeep {
		// A gap in a prototype is a fault, whatever the rows have.
		options.Missing = dataset.MissingRefuse
	}
	if slices.ContainsFunc(schema.Columns, func(c dataset.Column) bool { return c.Categories != nil }) {
		// The categories' shares are among the other columns.
		options.Keep = []string{"all"}
	}
	if info, statErr := os.Stat(m.startFile); statErr == nil && info.IsDir() {
		m.config.Prototypes, err = read.File(m.startFile, options)
		return err
	}
	// The contents are looked at twice, and a pipe gives them only once.
	contents, err := os.ReadFile(m.startFile)
	if err != nil {
		return err
	}
	if m.config.Prototypes, err = read.From(bytes.NewReader(contents), m.startFile, options); err != nil {
		return err
	}
	if declared, ok := weightsGrid(contents); ok {
		return m.heedGrid(declared)
	}
	return nil
}

// heedGrid takes the grid of the starting prototypes. On any other, they would have the wrong neighbours.
func (m *mapTrainer) heedGrid(declared somoclu.Grid) error {
	grid := &m.config.Grid
	switch {
	case m.config.Kind == stm.KMeans || m.config.Kind == stm.LVQ:
	case grid.Rows == 0:
		grid.Rows, grid.Columns = declared.Rows, declared.Columns
		m.noticef("grid: %dx%d, as in %s", grid.Rows, grid.Columns, m.startFile)
	case grid.Rows != declared.Rows || grid.Columns != declared.Columns || grid.Layers > 1:
		return fmt.Errorf("%s is a map of %dx%d, but --grid asks for %v: leave --grid out, or give the file's", m.startFile, declared.Rows, declared.Columns, *grid)
	}
	return nil
}

func readAnchors(path string) (map[string]stm.Point, error) {
	file, columns, err := readCells(path, "label", "row", "col", "layer?")
	if err != nil {
		return nil, err
	}
	anchors := map[string]stm.Point{}
	for i, label := range columns[0] {
		if slices.Index(columns[0], label) < i {
			return nil, file.Errorf(i, "class %q has a second anchor: give each class one", label)
		}
		for _, column := range columns[1:] {
			value, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(column[i]), ",", ".", 1), 64)
			if err != nil {
				return nil, file.Errorf(i, "%q is not a place on the grid: write each anchor as label,row,col", column[i])
			}
			anchors[label] = append(anchors[label], value)
		}
	}
	return anchors, nil
}
