package bridge

import (
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
)

type description struct {
	Kind      string         `json:"kind"`
	Checksum  string         `json:"checksum"`
	Schema    dataset.Schema `json:"schema"`
	Classes   []string       `json:"classes"`
	Regresses bool           `json:"regresses"`
	Settings  any            `json:"settings"`
	Epochs    int            `json:"epochs"`
}

func (c *call) describe(noOptions) (any, error) {
	d := description{Kind: c.model.Kind(), Checksum: c.model.Checksum(), Schema: c.model.Schema(), Classes: c.model.Classes()}
	switch m := c.model.(type) {
	case model.Map:
		d.Regresses = m.Regresses()
		d.Settings = m.Settings()
		d.Epochs = len(m.History().Errors)
	case model.Network:
		d.Regresses = m.Regresses()
		d.Settings = m.Settings()
		d.Epochs = len(m.History().Errors)
	}
	return d, nil
}
