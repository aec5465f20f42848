package model

import (
	"errors"

	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/option"
)

// With is [smnn.Model.With] for any model. A map takes only the zero Decision.
func With(m Model, decision smnn.Decision) (Model, error) {
	network, isNetwork := m.Unwrap().(*smnn.Model)
	switch {
	case isNetwork:
		return read(network.With(decision))
	case decision.Coverage != 0:
		return nil, errors.New(option.Coverage + " is for the interval round a predicted number, and a map has none: leave it out")
	case decision.Threshold != 0:
		return nil, errors.New(option.Threshold + " needs probabilities, and a map gives none: leave it out, or train an SMNN")
	case decision.Positive != "":
		return nil, errors.New(option.Positive + " needs probabilities, and a map gives none: leave it out, or train an SMNN")
	}
	return Of(m.Unwrap()), nil
}
