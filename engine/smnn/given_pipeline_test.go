package smnn_test

import (
	"reflect"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

func TestAGivenPipelineIsNotFittedAgain(t *testing.T) {
	rows := blobs(1, 200, 3)
	first := must(smnn.Fit(t.Context(), rows, smnn.Config{}))
	config := smnn.Config{Pipeline: first.Pipeline()}
	second := must(smnn.Fit(t.Context(), blobs(2, 150, 3), config))
	if !reflect.DeepEqual(must(second.Transform(t.Context(), rows)), must(first.Transform(t.Context(), rows))) {
		t.Error("the two models give the same rows different features")
	}

	config.Preparation.Scale = dataset.ScaleNone
	_, err := smnn.Fit(t.Context(), rows, config)
	wantError(t, err, "not both")
}
