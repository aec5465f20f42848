package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/cmd/topolearn/internal/somoclu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/compressed"
)

// somocluGrid takes a map without a grid as one row of units.
func somocluGrid(m view) (mapView, somoclu.Grid, error) {
	asMap, ok := m.(mapView)
	if !ok || asMap.Settings().Grid.Layers > 1 {
		return asMap, somoclu.Grid{}, errors.New("only a map of one or two dimensions can be written in Somoclu's formats: name a .csv file")
	}
	settings := asMap.Settings()
	rows := max(1, settings.Grid.Rows)
	return asMap, somoclu.Grid{Rows: rows, Columns: settings.Units / rows}, nil
}

// weightsHeader matches the top of a .wts file: its grid, then the number of its columns.
var weightsHeader = regexp.MustCompile(`^\x{feff}?(?:\s|#[^\r\n]*)*%[ \t]*(\d+)[ \t]+(\d+)[^\r\n]*[\r\n](?:\s|#[^\r\n]*)*%[ \t]*\d`)

// weightsGrid returns the grid that a file declares, if it is a .wts.
func weightsGrid(contents []byte) (grid somoclu.Grid, ok bool) {
	const longestHeader = 64 << 10
	if unpacked, err := compressed.Unpack(bufio.NewReader(bytes.NewReader(contents))); err == nil && unpacked != nil {
		// Any damage was reported when the prototypes were read.
		contents, _ = io.ReadAll(io.LimitReader(unpacked, longestHeader))
	}
	sizes := weightsHeader.FindSubmatch(contents[:min(len(contents), longestHeader)])
	if sizes == nil {
		return grid, false
	}
	rows, rowsErr := strconv.Atoi(string(sizes[1]))
	columns, columnsErr := strconv.Atoi(string(sizes[2]))
	return somoclu.Grid{Rows: rows, Columns: columns}, rowsErr == nil && columnsErr == nil
}

// writeSomocluPart writes prototypes as .wts, or the U-matrix as .umx.
func writeSomocluPart(w io.Writer, m view, part string, scaled bool) error {
	asMap, grid, err := somocluGrid(m)
	switch {
	case err != nil:
		return err
	case part == "prototypes" && scaled:
		return grid.Weights(w, asMap.ScaledPrototypes())
	case part == "prototypes" && slices.ContainsFunc(m.Schema().Columns, func(c dataset.Column) bool { return c.Categories != nil }):
		return errors.New("a .wts file cannot hold categories: name a .csv file, or give --scaled")
	case part == "prototypes":
		return grid.Weights(w, asMap.Prototypes())
	}
	heights, err := asMap.UMatrix()
	if err != nil {
		return err
	}
	return grid.UMatrix(w, heights)
}

// writeBestMatches writes a .bm file, which opens with the count of its rows.
func writeBestMatches(ctx context.Context, w io.Writer, m view, source *read.Source, device backend.Backend) error {
	asMap, grid, err := somocluGrid(m)
	if err != nil {
		return err
	}
	var winners []somoclu.Winner
	row := 0
	for part, err := range memoryFlag(0).parts(source, m) {
		if err != nil {
			return err
		}
		predictions, err := asMap.Predict(ctx, part, device)
		if err != nil {
			return err
		}
		for _, p := range predictions {
			if !p.Skipped {
				winners = append(winners, somoclu.Winner{Row: row, Unit: p.Map.Unit})
			}
			row++
		}
	}
	return grid.BestMatches(w, winners)
}
