package modelfile_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// savedMap returns the description and tensors of a map with every step of preparation.
func savedMap(f *testing.F) (description string, tensors map[string]modelfile.Tensor) {
	schema := dataset.Schema{Columns: []dataset.Column{{Name: "a"}, {Name: "b", Categories: []string{"p", "q"}}}, Missing: dataset.MissingMean}
	data, err := dataset.New([]float64{1, 0, 2, 1, 5, 0, 9, 1}, 2, dataset.Description{Schema: schema, Labels: []string{"x", "x", "y", "y"}})
	if err != nil {
		f.Fatal(err)
	}
	model, err := stm.Fit(f.Context(), data, stm.Config{Grid: stm.Rect(2, 2), Segments: 2, Preparation: dataset.Preparation{
		Transforms: []dataset.Transform{{Function: dataset.Log1p, Columns: []string{"a"}}},
		Weights:    []dataset.Weight{{Columns: []string{"b"}, Factor: 2}},
	}})
	if err != nil {
		f.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := model.WriteTo(&file); err != nil {
		f.Fatal(err)
	}
	_, header, err := safetensors.ReadMetadata(file.Bytes())
	if err != nil {
		f.Fatal(err)
	}
	saved, err := safetensors.Deserialize(file.Bytes())
	if err != nil {
		f.Fatal(err)
	}
	tensors = map[string]modelfile.Tensor{}
	for _, name := range saved.Names() {
		tensors[name], _ = saved.Tensor(name)
	}
	return header.Metadata()["model"], tensors
}

// FuzzMapDescription checks that a map whose checksum holds, whatever program
// wrote it, is refused or can be used without a panic.
func FuzzMapDescription(f *testing.F) {
	description, tensors := savedMap(f)
	f.Add(description)
	f.Fuzz(func(t *testing.T, altered string) {
		var file bytes.Buffer
		contents := modelfile.Contents{Kind: "stm", Description: json.RawMessage(altered), Tensors: tensors}
		if _, err := contents.WriteTo(&file); err != nil {
			return
		}
		model, err := stm.Read(&file)
		if err != nil {
			if altered == description {
				t.Fatal(err)
			}
			return
		}
		width := len(model.Schema().Columns)
		if got := model.Prototypes(); len(got) != len(model.Units()) || len(got[0]) != width {
			t.Fatalf("the prototypes are %v", got)
		}
		_, _ = model.PredictRow(make([]float64, width))
		_, _ = model.Generate(stm.Point{0.5, 0.5})
		_, _ = model.UMatrix()
	})
}
