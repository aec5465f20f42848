//go:build release

package checks

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// With -artifacts, go test keeps the sheet of decoded digits.
func TestLayerOnAnAutoencoderOfMNIST(t *testing.T) {
	program, folder := filepath.Join(t.TempDir(), "autoencoder"), t.ArtifactDir()
	training := exec.CommandContext(t.Context(), program, "-o", folder,
		"-images", publicFile(t, "mnist/train-images-idx3-ubyte.gz"), "-labels", publicFile(t, "mnist/train-labels-idx1-ubyte.gz"),
		"-test-images", publicFile(t, "mnist/t10k-images-idx3-ubyte.gz"), "-test-labels", publicFile(t, "mnist/t10k-labels-idx1-ubyte.gz"))
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../engine/layer/autoencoder").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	training.Stderr = t.Output()
	output, err := training.Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%sin %v of processor time", output, training.ProcessState.UserTime()+training.ProcessState.SystemTime())
	var accuracy float64
	if _, err := fmt.Sscanf(string(output), "anchor accuracy %f", &accuracy); err != nil {
		t.Fatal(err)
	}
	mapWithin(t, "anchor accuracy", 0.95, accuracy, 1)

	model, err := stm.Load(filepath.Join(folder, "map.topo"))
	if err != nil {
		t.Fatal(err)
	}
	digits, atHome := mapMNIST(t, "t10k"), 0.0
	for unit, tile := range layerTiles(t, filepath.Join(folder, "sheet.png")) {
		if layerNearestDigit(digits, tile) == layerRegion(model.Settings(), unit) {
			atHome++
		}
	}
	// A tile on the border of two regions may be a blend.
	mapWithin(t, "tiles whose nearest real image is of their region's digit", 95, atHome, 100)
}

// layerTiles reads a 10x10 sheet back as 28x28 images.
func layerTiles(t *testing.T, path string) (tiles [100][]float64) {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	// Each pixel is doubled, and each image has a margin of 4.
	place := func(pixel int) int { return 2*pixel + 4 + pixel/28*8 }
	for cell := range 280 * 280 {
		down, along := cell/280, cell%280
		grey, _, _, _ := sheet.At(place(along), place(down)).RGBA()
		tiles[down/28*10+along/28] = append(tiles[down/28*10+along/28], float64(grey>>8))
	}
	return tiles
}

func layerNearestDigit(digits *dataset.Dataset, tile []float64) (label string) {
	least := math.Inf(1)
	for i := range digits.Len() {
		squared := 0.0
		for j, pixel := range digits.Bytes()[i*len(tile):][:len(tile)] {
			squared += (float64(pixel) - tile[j]) * (float64(pixel) - tile[j])
		}
		if squared < least {
			label, least = digits.Label(i), squared
		}
	}
	return label
}

func layerRegion(settings stm.Config, unit int) (label string) {
	at, least := settings.Grid.Point(unit), math.Inf(1)
	for class, anchor := range settings.Anchors {
		if apart := math.Hypot(anchor[0]-at[0], anchor[1]-at[1]); apart < least {
			label, least = class, apart
		}
	}
	return label
}
