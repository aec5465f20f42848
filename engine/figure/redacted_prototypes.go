package figure

import (
	"math"

	"github.com/topolearn/topolearn/engine/stm"
)

// Without the rows, a redacted page must tell from the model how many stand
// behind a prototype. A unit's hits say so only if the prototype is a mean in
// which the rows that it wins have the largest weights.

// settlingEpochs is enough for a batch map's winners to stay much the same from one epoch to the next.
const settlingEpochs = 5

// whyPrototypesMayBeRows is empty if the hits of a map's units can be trusted.
// Otherwise it completes a sentence that begins "Because".
func whyPrototypesMayBeRows(model *stm.Model) string {
	settings := model.Settings()
	history := model.History()
	// K-means moves an empty unit onto a single row, so its prototypes are sure to be means only once it has converged.
	settled := history.Converged || settings.Kind != stm.KMeans && len(history.Errors) >= settlingEpochs
	switch {
	case settings.Mode != stm.Batch:
		return "the map was trained online"
	case !settled:
		return "training stopped early"
	case model.HasOwnOperator():
		return "the map has an operator of its own"
	case model.HadGaps():
		return "some values were missing"
	case model.WeighsRows():
		return "the rows had weights"
	case settings.Kind == stm.STM && settings.Anchors == nil:
		return "each row has an anchor of its own"
	case settings.Kind == stm.STM && !model.AllLabelled():
		return "some training rows may have had no label"
	}
	return ""
}

// countsClassRows reports whether a unit's purity and hits give the rows of its class.
func countsClassRows(model *stm.Model) bool { return model.AllLabelled() && !model.WeighsRows() }

// rowsBehind counts the training rows that have the largest weight in a unit's
// prototype. In an STM they must be of the class whose anchor is nearest: one
// such row outweighs any number of another class.
func rowsBehind(settings stm.Config, unit stm.Unit) int {
	if settings.Kind != stm.STM {
		return unit.Hits
	}
	own := squaredOnGrid(settings.Grid, unit.Point, settings.Anchors[unit.Label])
	for _, anchor := range settings.Anchors {
		if squaredOnGrid(settings.Grid, unit.Point, anchor) < own {
			return 0
		}
	}
	return rowsOfItsClass(unit)
}

// rowsOfItsClass holds only if all the unit's rows have labels.
func rowsOfItsClass(unit stm.Unit) int {
	if math.IsNaN(unit.Purity) {
		return 0
	}
	return int(math.Round(unit.Purity * float64(unit.Hits)))
}

// trainingClassRows counts, for each class, the training rows that are known to
// have it. All of them must have had labels.
func trainingClassRows(units []stm.Unit) map[string]int {
	rows := map[string]int{}
	for _, unit := range units {
		rows[unit.Label] += rowsOfItsClass(unit)
	}
	return rows
}

// squaredOnGrid is [stm.Grid.Distance], squared, for points that may lie between units.
func squaredOnGrid(grid stm.Grid, from, to stm.Point) (squared float64) {
	lengths := [...]int{grid.Rows, grid.Columns, grid.Layers}
	for axis := range min(len(from), len(to)) {
		way := to[axis] - from[axis]
		if grid.Hex && axis == 1 {
			way += hexShift(to[0]) - hexShift(from[0])
		}
		if grid.Torus {
			way = math.Remainder(way, float64(max(1, lengths[axis])))
		}
		if grid.Hex && axis == 0 {
			squared += 0.75 * way * way
		} else {
			squared += way * way
		}
	}
	return squared
}
