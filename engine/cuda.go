//go:build gpu && cgo

package engine

import (
	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

// hostedCard passes the user's limit on threads to the work that models do on
// the host, such as scaling rows and finding simplices.
type hostedCard struct {
	*gpu.Backend
	threads int
}

func (c hostedCard) Threads() int { return c.threads }

func listCards() ([]string, error) { return gpu.Cards() }

func openCard(number int, host *cpu.Backend) (backend.Backend, error) {
	card, err := gpu.Open(number)
	if err != nil {
		return nil, err
	}
	return hostedCard{card, host.Threads()}, nil
}
