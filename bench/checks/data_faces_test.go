//go:build release

package checks

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

// faceFolder copies some pictures of each of the first eight ORL subjects.
func faceFolder(t *testing.T, first, last int) string {
	t.Helper()
	folder := t.TempDir()
	for subject := 1; subject <= 8; subject++ {
		for picture := first; picture <= last; picture++ {
			name := fmt.Sprintf("s%d/%d.pgm", subject, picture)
			contents, err := os.ReadFile(publicFile(t, "faces/"+name))
			path := filepath.Join(folder, name)
			if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, contents, 0o600)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return folder
}

// With -artifacts, the test keeps a picture of the morph.
func TestFacesFindTheirAnchorsAndMorph(t *testing.T) {
	_, model := readAndFit(t, faceFolder(t, 1, 7), read.Options{}, stm.Config{Grid: stm.Rect(10, 10)})
	unseen, err := read.File(faceFolder(t, 8, 10), read.Options{Like: new(model.Schema())})
	if err != nil {
		t.Fatal(err)
	}
	scores, err := model.Evaluate(t.Context(), unseen, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("anchor accuracy %.3f on %d pictures", *scores.AnchorAccuracy, scores.Rows)
	if scores.Rows != 24 || !(*scores.AnchorAccuracy >= 0.95) {
		t.Error("want 0.95 on 24")
	}

	// The default blend keeps each face sharp and so changes over quickly; a morph wants a wider one.
	sharp, sharpStep := morph(t, model, stm.DefaultSmoothing)
	smooth, smoothStep := morph(t, model, 1)
	saveFaces(t, model.Schema().ImageShape, sharp, smooth)
	t.Logf("the longest step is %.2f of the way by default, and %.2f with a smoothing of 1", sharpStep, smoothStep)
	if !(smoothStep <= 0.5) {
		t.Error("the morph jumps")
	}
}

// morph goes from one subject's anchor to another's in twelve faces. It gives the
// longest step as a share of the distance between the ends.
func morph(t *testing.T, model *stm.Model, smoothing float64) (faces [][]float64, longest float64) {
	t.Helper()
	const steps = 12
	settings := model.Settings()
	path, err := settings.Grid.Path(settings.Anchors["s1"], settings.Anchors["s2"], steps)
	if err != nil {
		t.Fatal(err)
	}
	faces = make([][]float64, steps)
	for k, point := range path {
		if faces[k], err = model.GenerateSmoothed(point, smoothing); err != nil {
			t.Fatal(err)
		}
	}
	for k := range steps - 1 {
		longest = max(longest, floats.Distance(faces[k], faces[k+1], 2)/floats.Distance(faces[0], faces[steps-1], 2))
	}
	return faces, longest
}

func saveFaces(t *testing.T, shape []int, morphs ...[][]float64) {
	t.Helper()
	height, width := shape[0], shape[1]
	strip := image.NewGray(image.Rect(0, 0, width*len(morphs[0]), height*len(morphs)))
	for line, faces := range morphs {
		for k, face := range faces {
			for at, level := range face {
				strip.Pix[strip.PixOffset(k*width+at%width, line*height+at/width)] = uint8(level + 0.5)
			}
		}
	}
	file, err := os.Create(filepath.Join(t.ArtifactDir(), "morph.png"))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(png.Encode(file, strip), file.Close()); err != nil {
		t.Fatal(err)
	}
}
