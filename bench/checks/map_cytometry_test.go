//go:build release

package checks

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestSegmentsOfFlowSOMsSampleMatchItsGates(t *testing.T) {
	markers := []string{"CD8", "TCRyd", "TCRb", "NK1/1", "CD4", "CD19", "CD3"}
	options := read.Options{Columns: markers, Compensate: "yes", LabelsFile: publicFile(t, "cytometry/gates.txt.gz")}
	data, model := readAndFit(t, publicFile(t, "cytometry/68983.fcs"), options, stm.Config{
		Kind: stm.SOM, Segments: 8, Linkage: stm.LinkAverage,
		Preparation: dataset.Preparation{Transforms: []dataset.Transform{{Function: dataset.Logicle, Columns: markers}}},
	})
	scores, _, err := model.Monitor(t.Context(), data.Large().Parts(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	mapWithin(t, "agreement with the gates", 0.93, *scores.SegmentAgreement, 1)
}
