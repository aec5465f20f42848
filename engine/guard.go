package engine

import (
	"context"
	"errors"
	"io"
)

// guard holds a session on a card, and moves it to the CPU if the card fails. A
// failed card gives nothing back, so the host keeps the result of every step.
type guard[Session io.Closer] struct {
	auto *automatic
	// session is the card's while onCard, and then the CPU's.
	session Session
	onCard  bool
	// stranded says that the card has failed, and the move to the CPU is still to be made.
	stranded bool
	// openOnCPU opens the same rows there, and handOver gives that session the kept results.
	openOnCPU func(context.Context) (Session, error)
	handOver  func(context.Context, Session) error
}

// do takes a step, and takes it again on the CPU if the card fails in it. If the
// move itself fails, nothing has changed, and the next step tries again.
func (g *guard[Session]) do(ctx context.Context, step func() error) error {
	if !g.stranded {
		err := step()
		if !g.onCard || !g.auto.leavesCard(ctx, err) {
			return err
		}
		g.stranded = true
	}
	host, err := g.openOnCPU(ctx)
	if err != nil {
		return err
	}
	if err := g.handOver(ctx, host); err != nil {
		return errors.Join(err, host.Close())
	}
	g.auto.noteClosing(g.session.Close())
	*g = guard[Session]{session: host}
	return step()
}

func (g *guard[Session]) Close() error {
	if !g.onCard {
		return g.session.Close()
	}
	g.auto.noteClosing(g.session.Close())
	return nil
}
