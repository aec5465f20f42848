package smnn

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// absent stands for a missing value in a vertex's row: a file holds no NaN.
const absent = math.MaxFloat64

// vertices is a model's support, in order of key, and then any corners of the
// Fixed method's polytope.
type vertices struct {
	points vector.Rows
	keys   []uint64
	// lifts are those of the points' cloud. They are nil if it is quick to find them again.
	lifts []float64
	// labels is nil for a target, and targets for classes.
	labels  []int32
	targets []float64
	// rows holds each one's row number in its source; the corners have none.
	rows []int64
	// ids is nil if the source had none.
	ids []string
	// files is nil unless the source had several.
	files *origins
	// masses holds the weight of each one's rows. It is nil if they are all the same.
	masses []float64
	// The rows' own values are in bytes if they all fit, and otherwise in floats.
	bytes  []uint8
	floats []float64
}

// newVertices also returns their mean answers, vertices x outputs. Each
// label of the support is among the classes.
func newVertices(support *pointSet, classes []string) (v vertices, answers []float64) {
	data := support.data
	classOf := indicesAmong(classes, data.Classes())
	v.points = support.points
	v.keys = support.keys
	outputs := max(1, len(classes))
	answers = make([]float64, support.size()*outputs)
	representatives := make([]int, support.size())
	for t, members := range support.members {
		v.masses = append(v.masses, meanAnswer(answers[t*outputs:][:outputs], data, members, classOf))
		i := support.representative(t)
		representatives[t] = i
		v.rows = append(v.rows, int64(data.Position(i)))
		if classes == nil {
			v.targets = append(v.targets, answers[t])
		} else {
			v.labels = append(v.labels, int32(classOf[data.Class(i)]))
		}
		if data.IDs() != nil {
			v.ids = append(v.ids, data.IDs()[i])
		}
	}
	if slices.Min(v.masses) == slices.Max(v.masses) {
		v.masses = nil
	}
	v.files = newOrigins(data, representatives)
	if !v.keepAsBytes(support, representatives) {
		v.keepAsFloats(support, representatives)
	}
	return v, answers
}

// meanAnswer sets dst to the mean target or one-hot label of some rows, and returns their
// weight. classOf holds the output of each class, and is nil if that is its index.
func meanAnswer(dst []float64, data *dataset.Dataset, rows, classOf []int) (mass float64) {
	clear(dst)
	for _, i := range rows {
		weight := weights.Of(data, i)
		mass += weight
		switch {
		case data.TargetValues() != nil:
			dst[0] += float64(weight * data.TargetValues()[i])
		case classOf == nil:
			dst[data.Class(i)] += weight
		default:
			dst[classOf[data.Class(i)]] += weight
		}
	}
	for k := range dst {
		dst[k] /= cmp.Or(mass, 1)
	}
	return mass
}

func (v *vertices) keepAsBytes(support *pointSet, rows []int) bool {
	width := len(support.data.Schema().Columns)
	bytes := make([]uint8, 0, len(rows)*width)
	var row []float64
	for _, i := range rows {
		if all := support.data.Bytes(); all != nil {
			bytes = append(bytes, all[i*width:][:width]...)
			continue
		}
		row = support.data.Row(row, i)
		for _, value := range row {
			if !(value >= 0 && value <= math.MaxUint8) || value != math.Floor(value) {
				return false
			}
			bytes = append(bytes, uint8(value))
		}
	}
	v.bytes = bytes
	return true
}

func (v *vertices) keepAsFloats(support *pointSet, rows []int) {
	v.floats = make([]float64, 0, len(rows)*len(support.data.Schema().Columns))
	var row []float64
	for _, i := range rows {
		row = support.data.Row(row, i)
		v.floats = append(v.floats, row...)
	}
	for at, value := range v.floats {
		if math.IsNaN(value) {
			v.floats[at] = absent
		}
	}
}

func (v *vertices) size() int { return len(v.keys) }

func (v *vertices) isCorner(t int) bool { return t >= len(v.rows) }

func (v *vertices) width() int { return (len(v.bytes) + len(v.floats)) / len(v.rows) }

// values returns the row of a vertex that is no corner, in original units.
func (v *vertices) values(t int) []float64 {
	values := make([]float64, v.width())
	for j := range values {
		at := t*len(values) + j
		switch {
		case v.bytes != nil:
			values[j] = float64(v.bytes[at])
		case v.floats[at] == absent:
			values[j] = math.NaN()
		default:
			values[j] = v.floats[at]
		}
	}
	return values
}

// inRowOrder lists the vertices as their rows came, and then the corners.
func (v *vertices) inRowOrder() []int {
	order := upTo(v.size())
	slices.SortStableFunc(order[:len(v.rows)], func(a, b int) int { return cmp.Compare(v.rows[a], v.rows[b]) })
	return order
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
