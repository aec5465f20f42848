//go:build gpu && cgo

package gpu

import (
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
)

// decline returns backend.ErrUnsupported for work that a model then does on the
// CPU. It gives each notice once, since a fit asks many times.
func (c *card) decline(work, reason string) error {
	notice := fmt.Sprintf("cuda:%d %s, so the cpu takes %s", c.number, reason, work)
	if _, given := c.declined.LoadOrStore(notice, true); !given {
		c.notice(notice)
	}
	return fmt.Errorf("%s is %w: it %s", work, backend.ErrUnsupported, reason)
}
