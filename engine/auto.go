package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// preferCardVariable, set to 1, has "auto" give a card work of any size.
const preferCardVariable = "TOPOLEARN_PREFER_CARD"

// automatic gives each session to the CPU or to a card, by the time that the card
// would save. It opens the card for the first session that repays a start, and
// gives it no more after its first failure.
type automatic struct {
	*cpu.Backend
	openCard     func() (backend.Backend, error)
	prefersCard  bool
	notice, warn func(string)
	// early says that openCard is under way or over, and repeats its result.
	early bool

	notedCPU sync.Once
	mutex    sync.Mutex
	tried    bool
	card     backend.Backend
	failed   bool
}

// Name is the card's from when it is opened until it fails, and otherwise "cpu".
func (a *automatic) Name() string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.card != nil && !a.failed {
		return a.card.Name()
	}
	return a.Backend.Name()
}

func (a *automatic) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	if !spec.IsPlain() {
		a.noteCPU(spec)
	} else if card := a.cardFor(secondsSavedOnMap(spec, a.Threads())); card != nil {
		marked := spec
		marked.Source = markedSource{spec.Source}
		if spec.OnePass != nil {
			marked.OnePass = markedSource{spec.OnePass}
		}
		session, err := card.OpenMap(ctx, marked)
		if err == nil {
			return a.guardMap(session, spec), nil
		}
		if !a.leavesCard(ctx, err) {
			return nil, err
		}
	}
	return a.Backend.OpenMap(ctx, spec)
}

// noteCPU says once that a card, which is in use or would have been, cannot take a map.
func (a *automatic) noteCPU(spec backend.MapSpec) {
	if card := a.cardFor(secondsSavedOnMap(spec, a.Threads())); card != nil {
		a.notedCPU.Do(func() { a.notice(spec.NoticeOfCPU(card.Name())) })
	}
}

func (a *automatic) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	if card := a.cardFor(secondsSavedOnNetwork(spec, a.Threads())); card != nil {
		session, err := card.OpenSimplicial(ctx, spec)
		if err == nil {
			return a.guardNetwork(session, spec), nil
		}
		if !a.leavesCard(ctx, err) {
			return nil, err
		}
	}
	return a.Backend.OpenSimplicial(ctx, spec)
}

// cardFor returns nil if a session belongs on the CPU.
func (a *automatic) cardFor(secondsSaved float64) backend.Backend {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !a.tried && (a.prefersCard || secondsSaved >= startSeconds) {
		a.tried = true
		a.start()
	}
	if !a.failed && (a.prefersCard || secondsSaved > 0) {
		return a.card
	}
	return nil
}

// startEarly begins to open the card, before any session has asked for it.
func (a *automatic) startEarly() {
	a.openCard = sync.OnceValues(a.openCard)
	a.early = true
	// Whoever calls it next receives the card or the error.
	go func() { _, _ = a.openCard() }()
}

func (a *automatic) start() {
	card, err := a.openCard()
	switch {
	case err == nil:
		a.card = card
		a.notice(fmt.Sprintf("device: %s for the large steps", card.Name()))
	case !errors.Is(err, errNoCard):
		a.warn(fmt.Sprintf("warning: staying on the cpu: %v", err))
	}
}

// leavesCard says whether a step on the card has to be repeated on the CPU. It
// also retires a card that failed. An ended context, unreadable rows and
// unsupported work are not failures of the card.
func (a *automatic) leavesCard(ctx context.Context, err error) bool {
	if err == nil || errors.Is(err, ctx.Err()) || errors.As(err, new(sourceError)) {
		return false
	}
	if errors.Is(err, backend.ErrUnsupported) {
		return true
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !a.failed {
		a.failed = true
		a.warn(fmt.Sprintf("warning: %s failed, so the work goes on on the cpu: %v", a.card.Name(), err))
	}
	return true
}

// noteClosing reports a failure to free the card or one of its sessions, which
// spoils no result. A card that has failed only repeats its error here.
func (a *automatic) noteClosing(err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if err != nil && !a.failed {
		a.warn(fmt.Sprintf("warning: %s failed after its work was done: %v", a.card.Name(), err))
	}
}

func (a *automatic) Close() error {
	a.mutex.Lock()
	unused := a.early && !a.tried
	a.tried = true
	card := a.card
	a.mutex.Unlock()
	if unused {
		// No result depends on a card that got no work, so its troubles go unreported.
		if idle, err := a.openCard(); err == nil {
			_ = idle.Close()
		}
	}
	if card != nil {
		a.noteClosing(card.Close())
	}
	return nil
}
