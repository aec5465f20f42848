package smnn

import (
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// leastCalibration is the smallest factor. Where the held rows are noise, the best one could be negative, and would reverse every answer.
const leastCalibration = 0.02

// calibration is a factor for all of a network's outputs and a bias for each. A row's
// coordinates add up to 1, so both can be put into the weights.
type calibration struct {
	factor float64
	biases []float64
	// loss is that of the calibrated outputs on the rows that they were fitted to. For classes it includes the prior's penalty.
	loss float64
}

func (c calibration) apply(outputs vector.Rows) {
	for i := range outputs.Len() {
		row := outputs.At(i)
		for k, bias := range c.biases {
			row[k] = float64(c.factor*row[k]) + bias
		}
	}
}

// calibrating is some held rows' outputs, with their one-hot labels or targets.
type calibrating struct {
	dense.Algebra
	outputs, answers vector.Rows
	masses           []float64
}

// slice returns some of the rows.
func (c calibrating) slice(first, end int) calibrating {
	return calibrating{c.Algebra, c.outputs.Slice(first, end), c.answers.Slice(first, end), c.masses[first:end]}
}

// lossUnder returns the squared error of a target, or the cross-entropy of classes.
func (c calibrating) lossUnder(at calibration) (loss float64) {
	outputs := vector.Rows{Values: slices.Clone(c.outputs.Values), Width: c.outputs.Width}
	at.apply(outputs)
	for i, mass := range c.masses {
		if outputs.Width == 1 {
			miss := outputs.Values[i] - c.answers.Values[i]
			loss += float64(mass * miss * miss)
		} else {
			own := vector.Dot(outputs.At(i), c.answers.At(i))
			loss += float64(mass * (c.Softmax(outputs.At(i)) - own))
		}
	}
	return loss
}

// byLine fits a target by least squares.
func (c calibrating) byLine() calibration {
	total := vector.Sum(c.masses)
	meanOutput := vector.Dot(c.masses, c.outputs.Values) / total
	meanTarget := vector.Dot(c.masses, c.answers.Values) / total
	spread, together := 0.0, 0.0
	for i, mass := range c.masses {
		output := c.outputs.Values[i] - meanOutput
		spread += float64(mass * output * output)
		together += float64(mass * output * (c.answers.Values[i] - meanTarget))
	}
	// Adding 1 to both sums is a prior of one row. It holds the factor near 1 where the outputs hardly vary.
	line := calibration{factor: max(leastCalibration, (together+1)/(spread+1))}
	line.biases = []float64{meanTarget - float64(line.factor*meanOutput)}
	line.loss = c.lossUnder(line)
	return line
}

// byNewton minimises the cross-entropy, with a unit prior round a factor of 1 and no bias.
func (c calibrating) byNewton() calibration {
	const mostSteps, closeEnough = 30, 1e-3
	best := calibration{factor: 1, biases: make([]float64, c.outputs.Width)}
	var direction []float64
	best.loss, direction = c.descent(best)
	length := 1.0
	for range mostSteps {
		next := calibration{factor: max(leastCalibration, best.factor-float64(length*direction[0])), biases: slices.Clone(best.biases)}
		vector.AddScaled(next.biases, -length, direction[1:])
		loss, onward := c.descent(next)
		if !(loss <= best.loss) {
			length /= 2
			continue
		}
		next.loss = loss
		if best.loss-loss < closeEnough {
			return next
		}
		best = next
		direction = onward
		length = 1
	}
	return best
}

// descent returns the loss, and Newton's step for the factor and the biases.
func (c calibrating) descent(at calibration) (loss float64, direction []float64) {
	size := 1 + len(at.biases)
	slopes := vector.Rows{Values: slices.Concat([]float64{at.factor - 1}, at.biases), Width: 1}
	loss = vector.Dot(slopes.Values, slopes.Values) / 2
	curvature := vector.NewRows(size, size)
	// Each row of means holds the mean output under a held row's probabilities, and then those.
	means := vector.NewRows(len(c.masses), size)
	for i, mass := range c.masses {
		outputs := c.outputs.At(i)
		answers := c.answers.At(i)
		chances := means.At(i)[1:]
		for k, output := range outputs {
			chances[k] = float64(at.factor*output) + at.biases[k]
		}
		own := vector.Dot(chances, answers)
		loss += float64(mass * (c.Softmax(chances) - own))
		means.At(i)[0] = vector.Dot(chances, outputs)
		for k, chance := range chances {
			miss := float64(mass * (chance - answers[k]))
			slopes.Values[0] += float64(miss * outputs[k])
			slopes.Values[1+k] += miss
			weighted := float64(mass * chance)
			curvature.Values[0] += float64(weighted * outputs[k] * outputs[k])
			curvature.Values[1+k] += float64(weighted * outputs[k])
			curvature.At(1 + k)[1+k] += weighted
		}
	}
	negated := slices.Clone(c.masses)
	vector.Scale(negated, -1)
	c.AddSquares(curvature, means, negated)
	for k := range size {
		curvature.At(k)[k]++
	}
	if at.factor <= leastCalibration && slopes.Values[0] > 0 {
		// The factor can fall no further, so only the biases move.
		clear(curvature.At(0)[1:])
	}
	c.Factor(curvature)
	c.Solve(curvature, slopes)
	return loss, slopes.Values
}
