//go:build gpu && cgo

package engine

import (
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

// hostedCards passes the user's limit on threads to the work that models do on
// the host, such as scaling rows and finding simplices.
type hostedCards struct {
	*gpu.Backend
	threads int
}

func (c hostedCards) Threads() int { return c.threads }

var errNoCard = gpu.ErrNoCard

func listCards() ([]string, error) { return gpu.Cards() }

func openCards(numbers []int, threads int, notice func(string)) (backend.Backend, error) {
	cards, err := gpu.Open(gpu.Options{Cards: numbers, Notice: notice})
	if err != nil {
		return nil, err
	}
	return hostedCards{cards, threads}, nil
}

const builtWithCUDA = true
