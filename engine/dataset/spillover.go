package dataset

import "github.com/topolearn/topolearn/internal/option"

// Spillover says what became of the light that a cytometer's dyes spill into one another's
// detectors. It is empty for other data, and for events that were declared free of it.
type Spillover string

// The states of spillover.
const (
	// SpilloverRemoved marks events that were compensated, each by its own file's matrix.
	// Later FCS files that are read for such a model are compensated too.
	SpilloverRemoved Spillover = "removed"
	// SpilloverLeft marks events whose file has a matrix, which was not applied.
	SpilloverLeft Spillover = "left"
)

// checkSpillover keeps raw events from a model of compensated ones.
func (d *Dataset) checkSpillover(model Schema) error {
	if model.Spillover == SpilloverRemoved && d.schema.Spillover == SpilloverLeft {
		return d.Errorf(-1, "the model was trained on compensated events, and these are not: read them with "+option.Compensate)
	}
	return nil
}
