package backendtest

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

type productCase struct {
	name                 string
	terms, rows, columns int
	symmetric, weighted  bool
}

func productCases() []productCase {
	return []productCase{
		{name: "ragged", terms: 83, rows: 67, columns: 131},
		{name: "one of each", terms: 1, rows: 1, columns: 1},
		{name: "no terms", rows: 3, columns: 2},
		{name: "many weighted terms", terms: 531, rows: 5, columns: 9, weighted: true},
		{name: "symmetric", terms: 37, rows: 133, columns: 133, symmetric: true},
		{name: "symmetric and weighted", terms: 83, rows: 35, columns: 35, symmetric: true, weighted: true},
	}
}

func (c productCase) problem() backend.OuterProducts {
	r := rand.New(rand.NewPCG(uint64(c.terms), uint64(c.rows)))
	p := backend.OuterProducts{Rows: c.rows, Columns: c.columns}
	p.Totals = generate(c.rows*c.columns, r.NormFloat64)
	p.Left = generate(c.terms*c.rows, r.NormFloat64)
	if !c.symmetric {
		// With no terms it must still not be nil.
		p.Right = append([]float64{}, generate(c.terms*c.columns, r.NormFloat64)...)
	}
	if c.weighted {
		p.Weights = generate(c.terms, r.ExpFloat64)
	}
	return p
}

func referenceProducts(p backend.OuterProducts) []float64 {
	totals, right := slices.Clone(p.Totals), p.Right
	if right == nil {
		right = p.Left
	}
	for term := range p.Terms() {
		for i, left := range p.Left[term*p.Rows:][:p.Rows] {
			if p.Weights != nil {
				left *= p.Weights[term]
			}
			for j := range p.Columns {
				totals[i*p.Columns+j] += float64(left * right[term*p.Columns+j])
			}
		}
	}
	return totals
}

func checkMultiplier(t *testing.T, device backend.Backend) {
	multiplier, ok := device.(backend.Multiplier)
	if !ok {
		t.Skip("the backend does not offer this")
	}
	for _, c := range productCases() {
		t.Run(c.name, func(t *testing.T) {
			p := c.problem()
			want := referenceProducts(p)
			err := multiplier.AddOuterProducts(t.Context(), p)
			if errors.Is(err, backend.ErrUnsupported) {
				t.Skip(err)
			}
			must(t, err)
			for row := 0; c.symmetric && row < c.rows; row++ {
				clear(p.Totals[row*c.columns:][:row])
				clear(want[row*c.columns:][:row])
			}
			same(t, "totals", p.Totals, want)
		})
	}
	t.Run("lengths that disagree", func(t *testing.T) {
		p := productCases()[0].problem()
		p.Right = p.Right[1:]
		before := slices.Clone(p.Totals)
		if multiplier.AddOuterProducts(t.Context(), p) == nil {
			t.Error("they were accepted")
		}
		same(t, "totals", p.Totals, before)
	})
}
