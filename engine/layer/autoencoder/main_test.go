package main

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

func TestDecodedDigitsLieInTheirAnchorsRegions(t *testing.T) {
	o, out := defaults, new(strings.Builder)
	o.folder, o.steps = t.TempDir(), 1000
	if err := run(t.Context(), o, out); err != nil {
		t.Fatal(err)
	}
	var accuracy float64
	if _, err := fmt.Sscanf(out.String(), "anchor accuracy %f", &accuracy); err != nil || !(accuracy >= 0.95) {
		t.Errorf("got %q", out)
	}
	model, err := stm.Load(filepath.Join(o.folder, "map.topo"))
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range []figure.Kind{figure.Classes, figure.UMatrix, figure.Prototypes} {
		if _, err := figure.Plot(t.Context(), model, figure.Options{Kind: kind}); err != nil {
			t.Errorf("plotting %s: %v", kind, err)
		}
	}
	// An LVQ on the raw pixels is the judge of what a tile shows.
	digits, err := demodata.Digits()
	if err != nil {
		t.Fatal(err)
	}
	judge, err := stm.Fit(t.Context(), digits, stm.Config{Kind: stm.LVQ})
	if err != nil {
		t.Fatal(err)
	}
	tiles := tilesOf(t, filepath.Join(o.folder, "sheet.png"))
	for class, anchor := range model.Settings().Anchors {
		if seen, err := judge.PredictRow(tiles[10*int(anchor[0]+0.5)+int(anchor[1]+0.5)]); err != nil || seen.Label != class {
			t.Errorf("the tile at the anchor of %s shows %s (error %v)", class, seen.Label, err)
		}
	}
}

// tilesOf reads a 10x10 sheet back as 8x8 digits.
func tilesOf(t *testing.T, path string) (tiles [100][]float64) {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	place := func(pixel int) int { return pixel*tileSide/8 + margin + pixel/8*2*margin }
	for cell := range 80 * 80 {
		down, along := cell/80, cell%80
		grey, _, _, _ := sheet.At(place(along), place(down)).RGBA()
		tiles[down/8*10+along/8] = append(tiles[down/8*10+along/8], 16*float64(grey)/0xffff)
	}
	return tiles
}

func TestWrongCallsAreRefused(t *testing.T) {
	table := filepath.Join(t.TempDir(), "iris.csv")
	if err := os.WriteFile(table, demodata.IrisCSV, 0o666); err != nil {
		t.Fatal(err)
	}
	for message, o := range map[string]options{
		"-steps 1 or more":        {},
		"-repulsion from 0 to 1":  {steps: 1, repulsion: 2},
		"name both files":         {steps: 1, testLabels: table},
		"grey images with labels": {steps: 1, images: table},
	} {
		if err := run(t.Context(), o, io.Discard); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got error %v, want one with %q", err, message)
		}
	}
}
