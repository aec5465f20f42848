package prepare

import (
	"errors"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/simd"
)

// Curve is a rising, piecewise-linear map through some knots. Its end pieces go on without end.
type Curve struct {
	Knots   []float64 `json:"knots"`
	Heights []float64 `json:"heights"`
}

// Piece returns the index of the knot at which a value's piece begins.
func (c Curve) Piece(value float64) (k int) {
	for k+2 < len(c.Knots) && value >= c.Knots[k+1] {
		k++
	}
	return k
}

// At maps a value.
func (c Curve) At(value float64) float64 {
	k := c.Piece(value)
	along := (value - c.Knots[k]) / (c.Knots[k+1] - c.Knots[k])
	return c.Heights[k] + float64(along*(c.Heights[k+1]-c.Heights[k]))
}

func rises(values []float64) bool {
	for k := 1; k < len(values); k++ {
		if values[k] <= values[k-1] {
			return false
		}
	}
	return len(values) > 1
}

// bend maps each feature by a curve of its own.
type bend struct {
	Curves []Curve `json:"curves"`
}

func (*bend) traits() traits { return traits{name: "bend", version: 2, nonlinear: true} }

func (s *bend) features(inputs []string) ([]string, error) {
	isFaulty := func(c Curve) bool { return len(c.Knots) != len(c.Heights) || !rises(c.Knots) || !rises(c.Heights) }
	if len(s.Curves) != len(inputs) || slices.ContainsFunc(s.Curves, isFaulty) {
		return nil, errors.New("it needs a rising curve for each feature")
	}
	return inputs, nil
}

func (s *bend) apply(dst, src []float64) {
	for j, value := range src {
		dst[j] = s.Curves[j].At(value)
	}
}

func (s *bend) invert(dst, src []float64) {
	for j, value := range src {
		dst[j] = Curve{Knots: s.Curves[j].Heights, Heights: s.Curves[j].Knots}.At(value)
	}
}

// stretch multiplies a row by a matrix. Each feature keeps its name, though it takes in some of those after it.
type stretch struct {
	// Matrix is features x features and lower triangular, with a positive diagonal.
	Matrix []float64 `json:"matrix"`
}

func (*stretch) traits() traits { return traits{name: "stretch", version: 2, mixes: true} }

func (s *stretch) features(inputs []string) ([]string, error) {
	n := len(inputs)
	if len(s.Matrix) != n*n {
		return nil, errors.New("it needs a row and a column for each feature")
	}
	for j := range n {
		if s.Matrix[j*n+j] <= 0 {
			return nil, errors.New("it needs a positive diagonal")
		}
	}
	return inputs, nil
}

func (s *stretch) apply(dst, src []float64) {
	for j, value := range src {
		if math.Abs(value) > largestCentred {
			src[j] = math.Copysign(largestCentred, value)
		}
	}
	clear(dst)
	simd.Best().Combine(dst, src, s.Matrix, len(dst))
}

func (s *stretch) invert(dst, src []float64) {
	n := len(src)
	for k := n - 1; k >= 0; k-- {
		rest := src[k]
		for j := k + 1; j < n; j++ {
			rest -= float64(dst[j] * s.Matrix[j*n+k])
		}
		dst[k] = rest / s.Matrix[k*n+k]
	}
}

// Reshaped returns the pipeline followed by a curve for each feature and, unless
// that is nil, a stretch by a lower triangular matrix.
func (p *Pipeline) Reshaped(curves []Curve, matrix []float64) (*Pipeline, error) {
	reshaped := *p
	reshaped.steps = slices.Clone(p.steps)
	reshaped.widths = slices.Clone(p.widths)
	if err := reshaped.add(&bend{curves}); err != nil || matrix == nil {
		return &reshaped, err
	}
	return &reshaped, reshaped.add(&stretch{matrix})
}
