package stm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/option"
)

// NeedsMemory names the setting, if there is one, that visits rows one by one
// and so needs them all in one process's memory. Anchor columns do too.
func (c Config) NeedsMemory() string {
	switch {
	case c.Kind == LVQ:
		return "LVQ"
	case c.Mode == Online || c.BatchSize > 0 || c.Rate != nil:
		return "the online mode"
	case c.Refine > 0:
		return "refining"
	case c.Operator != nil:
		return "an operator of your own"
	}
	return ""
}

func (c Config) needsMemory(data *dataset.Dataset) string {
	if c.Kind == STM && len(data.AnchorValues()) > 0 {
		return cmp.Or(c.NeedsMemory(), "an anchor for each row")
	}
	return c.NeedsMemory()
}

// checkPlacing refuses rows that are where training cannot work on them.
func (c Config) checkPlacing(ctx context.Context, data *dataset.Large) error {
	if what := c.needsMemory(data.Outline()); what != "" && data.Whole() == nil {
		return fmt.Errorf("%s needs all the rows in the memory of one process: raise "+option.MaxMemory+" and leave out "+option.Ranks+", or train a batch map", what)
	}
	shares, err := collective.Gather(ctx, data.Options().Ranks, data.ShareLen())
	if rank := slices.Index(shares, 0); rank >= 0 {
		return data.Outline().Errorf(-1, "rank %d has none of the %d training rows: use fewer ranks", rank, data.Len())
	}
	return err
}
