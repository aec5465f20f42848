//go:build !gpu || !cgo

package engine

import (
	"errors"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

var errNoCard = errors.New("this program was built without CUDA: build it with `make build-cuda`")

func listCards() ([]string, error) { return nil, errNoCard }

func openCards([]int, *cpu.Backend, func(string)) (backend.Backend, error) { return nil, errNoCard }

const builtWithCUDA = false
