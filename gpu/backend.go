//go:build gpu && cgo

package gpu

import (
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/gpu/internal/driver"
	"github.com/topolearn/topolearn/kernels"
)

// Backend is an open card. It implements backend.Backend.
type Backend struct {
	number int
	device *driver.Device
}

// Cards describes each installed card, in order of number. If there is none to
// be seen, the error says why and how to mend it.
func Cards() ([]string, error) {
	cards, err := driver.Cards()
	var descriptions []string
	for _, card := range cards {
		descriptions = append(descriptions, fmt.Sprintf("%s, %.1f GiB, compute capability %.1f",
			card.Name, float64(card.Memory)/(1<<30), float64(card.Capability)/10))
	}
	return descriptions, err
}

// Open starts the card with the given number, counted from 0.
func Open(number int) (*Backend, error) {
	device, err := driver.Open(number, kernels.PTX)
	if err != nil {
		return nil, err
	}
	return &Backend{number: number, device: device}, nil
}

// Name returns "cuda:N".
func (b *Backend) Name() string { return fmt.Sprintf("cuda:%d", b.number) }

// Close frees the card. Close its sessions first.
func (b *Backend) Close() error { return b.device.Close() }

// abandon frees a session that failed to open.
func abandon(queue *driver.Queue, err error) error { return errors.Join(err, queue.Close()) }
