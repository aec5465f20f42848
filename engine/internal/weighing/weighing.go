// Package weighing lends package layer the first half of a map's training step,
// so that package stm need not export it.
package weighing

// Result is a training step up to its update.
type Result struct {
	Winners []int
	// Weights is the operator h, and Activations is h without anchors: φ, or for
	// k-means 1 at the winner. Both are rows x units.
	Weights, Activations []float64
}

// Func finds the winners of some rows among some prototypes, and applies a map's
// operator at a radius. Each slice holds one row after another, in the map's
// width. Anchors is nil, or an STM's point for each row, NaN for an unlabelled one.
type Func func(rows, prototypes, anchors []float64, sigma float64) (Result, error)

// Of returns the Func of an *stm.Model. Package stm sets it.
var Of func(model any) (Func, error)
