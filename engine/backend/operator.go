package backend

// LeastWeight is the total weight under which a unit keeps its prototype.
const LeastWeight = 1e-30

// Operator is a winner-takes-all operator as tables of finite weights, none
// negative: the weight of a row on a unit is its neighbourhood weight from the
// row's winner, times GroupWeights. With neither Axes nor Stencil the
// neighbourhood is the winner alone.
//
// The batch step is defined to the bit. Each column of the sums, and the
// counts as one more column, is read back as float64. For each group in
// ascending order it is spread over the units, by Stencil or by one pass for
// each of Axes from the last to the first, then multiplied by GroupWeights and
// added to the unit's total. Every sum starts at 0 and takes its sources in
// ascending order, and every product is rounded before it is added, so a term
// with a zero factor may be skipped. The prototype is float32(total/weight),
// where weight is the counts' total. With gaps, each column has a weight of its own,
// from the counts of the rows that have it.
type Operator struct {
	// Axes is a separable neighbourhood on a grid whose last axis runs fastest.
	// len(Axes[a]) is the length of axis a, and Axes[a][n] the weight between
	// units n apart along it.
	Axes [][]float64
	// Stencil is a neighbourhood of any other shape.
	Stencil *Stencil
	// GroupWeights is Groups x Units; nil is 1 everywhere.
	GroupWeights []float64
}

// Stencil gives a weight by the offset between two units.
type Stencil struct {
	// Positions holds each unit's place, within Extent.
	Positions [][3]int32
	Extent    [3]int32
	// Weights is indexed by the absolute offset, the last axis running fastest.
	Weights []float64
}

// Between returns the weight between two units.
func (s *Stencil) Between(a, b int) float64 {
	from, to := &s.Positions[a], &s.Positions[b]
	apart := func(axis int) int { return int(max(from[axis]-to[axis], to[axis]-from[axis])) }
	return s.Weights[(apart(0)*int(s.Extent[1])+apart(1))*int(s.Extent[2])+apart(2)]
}

// Step reports an update, one entry a unit.
type Step struct {
	// Weights holds the total weight of the rows on each unit.
	Weights []float64
	// Shifts holds the squared distance that each prototype moved.
	Shifts []float64
}
