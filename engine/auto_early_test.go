package engine_test

import (
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
)

// closingCard counts how often it is closed.
type closingCard struct {
	*failingCard
	closed int
}

func (c *closingCard) Close() error {
	c.closed++
	return nil
}

func TestACardStartedEarlyIsOpenedOnceAndClosedEvenIfUnused(t *testing.T) {
	for prefersCard, want := range map[bool]string{true: "cuda:0", false: "cpu"} {
		card := &closingCard{failingCard: &failingCard{}}
		starting := make(chan struct{})
		open := func() (backend.Backend, error) {
			// A second start would panic here.
			close(starting)
			return card, nil
		}
		device := engine.NewAuto(cpu.Default(), prefersCard, open, func(text string) { t.Error(text) })
		engine.StartEarly(device)
		<-starting
		olderSums(t, device)
		must(t, device.Close())
		if device.Name() != want || card.closed != 1 {
			t.Errorf("the work went to %s and the card was closed %d times, want %s and once", device.Name(), card.closed, want)
		}
	}
}
