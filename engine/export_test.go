package engine

import (
	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// ErrNoCard is what opening a card gives on a machine that has none.
var ErrNoCard = errNoCard

// NewAuto returns "auto" with a card of the test's own.
func NewAuto(host *cpu.Backend, prefersCard bool, openCard func() (backend.Backend, error), warn func(string)) backend.Backend {
	return &automatic{Backend: host, openCard: openCard, prefersCard: prefersCard, notice: func(string) {}, warn: warn}
}

// StartEarly has the "auto" of NewAuto act on Options.StartEarly.
func StartEarly(device backend.Backend) { device.(*automatic).startEarly() }
