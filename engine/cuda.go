//go:build gpu && cgo

package engine

import (
	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

// hostedCards passes the user's threads and kernels on to the work that models do
// on the host, such as preparing rows and finding simplices.
type hostedCards struct {
	*gpu.Backend
	host *cpu.Backend
}

func (c hostedCards) Capabilities() backend.Capabilities {
	capabilities := backend.CapabilitiesOf(c.Backend)
	capabilities.Threads = c.host.Threads()
	capabilities.Kernels = c.host.Kernels()
	return capabilities
}

var errNoCard = gpu.ErrNoCard

func listCards() ([]string, error) { return gpu.Cards() }

func openCards(numbers []int, host *cpu.Backend, notice func(string)) (backend.Backend, error) {
	cards, err := gpu.Open(gpu.Options{Cards: numbers, Notice: notice})
	if err != nil {
		return nil, err
	}
	return hostedCards{cards, host}, nil
}

const builtWithCUDA = true
