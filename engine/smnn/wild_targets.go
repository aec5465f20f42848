package smnn

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/internal/option"
)

// withoutStrayTargets leaves out rows whose targets lie so far from the rest that they must be typing errors, and
// would swamp every choice made by squared error. If there are more than a few, it only warns.
func withoutStrayTargets(data *dataset.Dataset, c Config) (*dataset.Dataset, error) {
	const fewestRows, mostStrays, rowsPerStray = 20, 3, 100
	targets := data.TargetValues()
	if len(targets) < fewestRows {
		return data, nil
	}
	fence := wild.FarFenceOf(slices.Clone(targets))
	isStray := func(i int) bool { return fence.Excludes(targets[i]) }
	first := slices.IndexFunc(targets, fence.Excludes)
	if first < 0 {
		return data, nil
	}
	kept := slices.DeleteFunc(upTo(len(targets)), isStray)
	strays := len(targets) - len(kept)
	if strays > max(1, min(mostStrays, len(targets)/rowsPerStray)) {
		c.noticef("warning: %d targets lie very far from the rest, such as %g at row %d: if they mean no value, give "+option.MissingValues,
			strays, targets[first], data.Position(first))
		return data, nil
	}
	c.noticef("warning: left out %d rows whose targets lie very far from all the rest, such as %g at row %d", strays, targets[first], data.Position(first))
	return data.Subset(kept)
}
