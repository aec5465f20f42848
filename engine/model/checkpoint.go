// Package model is what every kind of model does.
package model

import (
	"context"

	"github.com/topolearn/topolearn/engine/internal/checkpoint"
)

// CheckCheckpoint finds out, before any rows are read, whether a fit would accept
// these as its Config.Checkpoint and Config.Resume.
func CheckCheckpoint(ctx context.Context, path, resume string) error {
	return checkpoint.Check(ctx, nil, path, resume)
}
