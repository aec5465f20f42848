package stm

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/modelfile"
)

// moments describes some targets: how many, their mean, and the sum of their squared gaps from it.
type moments struct{ rows, mean, squares float64 }

func (a moments) with(b moments) moments {
	if a.rows == 0 {
		return b
	}
	rows := a.rows + b.rows
	gap := b.mean - a.mean
	step := float64(gap * (b.rows / rows))
	return moments{rows, a.mean + step, a.squares + b.squares + float64(gap*step*a.rows)}
}

// discounted counts each target for a share of what it did.
func (a moments) discounted(share float64) moments {
	return moments{float64(share * a.rows), a.mean, float64(share * a.squares)}
}

func pooled(units []moments) (all moments) {
	for _, unit := range units {
		all = all.with(unit)
	}
	return all
}

const (
	// A unit's surroundings are the other units' rows, under a Gaussian of this radius.
	surroundingSigma = 1.0
	// The mean of all the rows joins them with this weight, for a unit that has none near.
	overallWeight = 0.1
)

// smoothedMeans returns each unit's mean target, drawn towards that of its surroundings as if
// those were so many of its rows. That number is the one that best predicts rows that are left out.
func smoothedMeans(c Config, units []moments) (values []float64, smoothing float64) {
	around := surroundingMeans(c, units)
	least := math.Inf(1)
	for rows := 0.125; rows <= 64; rows *= 2 {
		if loss := leftOutLoss(units, around, rows); loss < least {
			least = loss
			smoothing = rows
		}
	}
	for unit, own := range units {
		values = append(values, own.with(moments{rows: smoothing, mean: around[unit]}).mean)
	}
	return values, smoothing
}

func surroundingMeans(c Config, units []moments) []float64 {
	overall := pooled(units).mean
	means := slices.Repeat([]float64{overall}, len(units))
	if !c.onGrid() {
		return means
	}
	places := c.Grid.unitPlaces()
	for unit := range means {
		around := moments{rows: overallWeight, mean: overall}
		for other := range c.Grid.around(unit, 4*surroundingSigma) {
			if other != unit {
				around = around.with(units[other].discounted(gaussian(c.Grid.squared(places[unit], places[other]), surroundingSigma)))
			}
		}
		means[unit] = around.mean
	}
	return means
}

// leftOutLoss sums the squared error of each row's prediction by its unit without it.
func leftOutLoss(units []moments, around []float64, smoothing float64) (loss float64) {
	for unit, own := range units {
		others := max(0, own.rows-1) + smoothing
		within := (others + 1) / others
		between := smoothing * (own.mean - around[unit]) / others
		loss += float64(within*within*own.squares) + float64(own.rows*between*between)
	}
	return loss
}

// momentFields are rows, mean and squares.
const momentFields = 3

func (m *Model) addTargetTensors(tensors map[string]modelfile.Tensor) {
	var lines []float64
	for _, own := range m.targets {
		lines = append(lines, own.rows, own.mean, own.squares)
	}
	tensors["values"] = modelfile.Vector(m.values)
	tensors["target_moments"] = modelfile.Matrix(lines, momentFields)
}

func (m *Model) readTargetTensors(file *modelfile.File, units int) error {
	var lines []float64
	if err := cmp.Or(readTensor(file, "values", &m.values, units), readTensor(file, "target_moments", &lines, momentFields*units)); err != nil {
		return err
	}
	for line := range slices.Chunk(lines, momentFields) {
		if line[0] < 0 || line[2] < 0 {
			return errInconsistent
		}
		m.targets = append(m.targets, moments{line[0], line[1], line[2]})
	}
	return nil
}
