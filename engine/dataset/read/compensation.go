package read

import (
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/option"
)

// checkCompensated deals with rows that should be compensated, from a file of a format that has no matrix.
func (c *contents) checkCompensated() error {
	o := c.options
	switch {
	case c.Spillover == dataset.SpilloverRemoved || o.Compensate == "no":
	case o.Compensate == "yes":
		return c.in.Errorf(0, "only an FCS file has a spillover matrix: give such files, or leave out "+option.Compensate)
	case o.Like != nil && o.Like.Spillover == dataset.SpilloverRemoved:
		c.in.NoticeOnce("compensated", "warning: the model was trained on compensated events, and %s is not FCS, so its values are taken to be compensated already", c.in.Name)
	}
	return nil
}
