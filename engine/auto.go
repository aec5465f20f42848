package engine

import (
	"context"
	"fmt"
	"sync"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// The work of one pass, for each of the CPU's threads, under which some twenty
// passes end on the CPU before a card has started. These are estimates from the
// CPU's speed and a start of a third of a second; no card has been timed.
const (
	// Rows x units x columns, where choosing a winner counts as a few columns.
	leastMapWork, winnerColumns = 5e8, 8
	// Coordinates x classes.
	leastNetworkWork = 1e7
	// A smaller batch takes less time than the launch of its two kernels.
	leastBatchWork = 2e4
)

// automatic gives each session to the CPU or to a card, by its size. It opens
// the card when the first large one comes.
type automatic struct {
	*cpu.Backend
	notice func(string)

	mutex sync.Mutex
	tried bool
	card  backend.Backend
}

// Name is "cpu" until a card has been opened.
func (a *automatic) Name() string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.card != nil {
		return a.card.Name()
	}
	return a.Backend.Name()
}

func (a *automatic) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	work := float64(spec.Rows) * float64(spec.Units) * float64(spec.Columns+winnerColumns)
	// With a unit or two, copying a row to a card takes longer than searching it.
	return a.choose(work >= leastMapWork*float64(a.Threads()) && spec.Units > 2).OpenMap(ctx, spec)
}

func (a *automatic) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	work, batches := float64(len(spec.Coordinates.Values))*float64(spec.Classes), len(spec.BatchStarts)-1
	// A session without batches makes one pass, which cannot repay the copy.
	large := batches > 0 && work >= leastNetworkWork*float64(a.Threads()) && work >= leastBatchWork*float64(batches)
	return a.choose(large).OpenSimplicial(ctx, spec)
}

func (a *automatic) choose(large bool) backend.Backend {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if large && !a.tried {
		a.tried = true
		if cards, _ := listCards(); len(cards) > 0 {
			a.openCard()
		}
	}
	if large && a.card != nil {
		return a.card
	}
	return a.Backend
}

func (a *automatic) openCard() {
	var err error
	if a.card, err = openFirstCard(a.Threads(), a.notice); err != nil {
		a.notice(fmt.Sprintf("staying on the cpu: %v", err))
		return
	}
	a.notice(fmt.Sprintf("device: %s for the large steps", a.card.Name()))
}

func (a *automatic) Close() error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.tried = true; a.card != nil {
		return a.card.Close()
	}
	return nil
}
