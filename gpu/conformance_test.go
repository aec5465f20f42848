//go:build gpu && cgo

package gpu_test

import (
	"context"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/backend/backendtest"
	"github.com/topolearn/topolearn/gpu"
)

func TestConformance(t *testing.T) {
	t.Run("default", func(t *testing.T) { backendtest.Run(t, openCard(t)) })
	for _, search := range gpu.Searches() {
		t.Run(search, func(t *testing.T) {
			if search != "plain" && isEmulated(t) && testing.Short() {
				t.Skip("slow on the emulator: run make test-gpu-release")
			}
			backendtest.Run(t, openWith(t, gpu.Options{Search: search}))
		})
	}
	t.Run("streamed", func(t *testing.T) { backendtest.Run(t, streaming{openCard(t)}) })
	t.Run("short launches", func(t *testing.T) {
		card := openCard(t)
		card.SetLaunchRows(77)
		backendtest.Run(t, card)
	})
	t.Run("Turing", func(t *testing.T) {
		needEmulator(t)
		t.Setenv("TOPOLEARN_EMULATOR_CAPABILITY", "75")
		backendtest.Run(t, openWith(t, gpu.Options{Search: "128x128"}))
	})
	t.Run("two cards", func(t *testing.T) { backendtest.Run(t, openTwoCards(t)) })
}

func openTwoCards(t *testing.T) *gpu.Backend {
	t.Setenv("TOPOLEARN_EMULATOR_CARDS", "2")
	if cards := needCard(t); len(cards) < 2 {
		t.Skip("needs two cards")
	}
	return openWith(t, gpu.Options{Cards: []int{1, 0}})
}

// streaming is a backend whose sessions keep no rows on the card.
type streaming struct{ *gpu.Backend }

func (s streaming) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	session, err := s.Backend.OpenMap(ctx, spec)
	if err == nil {
		gpu.Stream(session)
	}
	return session, err
}

func (s streaming) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	session, err := s.Backend.OpenSimplicial(ctx, spec)
	if err == nil {
		gpu.Stream(session)
	}
	return session, err
}
