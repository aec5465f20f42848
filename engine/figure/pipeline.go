package figure

import (
	"bytes"

	"github.com/topolearn/topolearn/internal/modelfile"
	"github.com/topolearn/topolearn/internal/prepare"
)

// pipelineOf reads a model's preparation from its saved form, which spares the
// model packages from exporting it.
func pipelineOf(model Model) (*prepare.Pipeline, error) {
	var saved bytes.Buffer
	if _, err := model.WriteTo(&saved); err != nil {
		return nil, err
	}
	file, err := modelfile.Decode(&saved)
	if err != nil {
		return nil, err
	}
	var description struct {
		Pipeline *prepare.Pipeline `json:"preparation"`
	}
	err = file.Describe(&description)
	return description.Pipeline, err
}
