package figure

import (
	"bytes"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// describeSaved reads some fields from a model's saved form, which spares the
// model packages from exporting them.
func describeSaved(model Model, fields any) error {
	var saved bytes.Buffer
	if _, err := model.WriteTo(&saved); err != nil {
		return err
	}
	file, err := modelfile.Decode(&saved)
	if err != nil {
		return err
	}
	return file.Describe(fields)
}

func pipelineOf(model Model) (*prepare.Pipeline, error) {
	var saved struct {
		Pipeline *prepare.Pipeline `json:"preparation"`
	}
	err := describeSaved(model, &saved)
	return saved.Pipeline, err
}
