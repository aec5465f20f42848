package main

import (
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// readCells reads a small file of settings, such as anchors, and returns the
// cells of some columns: those with these names, or else the first ones. A last
// name that ends in "?" is optional.
func readCells(path string, names ...string) (*dataset.Dataset, [][]string, error) {
	data, err := read.File(path, read.Options{Keep: []string{"all"}, Missing: dataset.MissingDrop, Totals: "no"})
	if err != nil {
		return nil, nil, err
	}
	var byName, byPosition [][]string
	needed := 0
	for at, name := range names {
		name, optional := strings.CutSuffix(name, "?")
		if !optional {
			needed++
		}
		if j := slices.IndexFunc(data.Kept(), func(c dataset.TextColumn) bool { return strings.EqualFold(c.Name, name) }); j >= 0 {
			byName = append(byName, data.Kept()[j].Cells)
		}
		if at < len(data.Kept()) {
			byPosition = append(byPosition, data.Kept()[at].Cells)
		}
	}
	if len(byName) < needed {
		byName = byPosition
	}
	if len(byName) < needed {
		return nil, nil, data.Errorf(-1, "the file needs the columns %s", strings.Join(names[:needed], ","))
	}
	return data, byName, nil
}
