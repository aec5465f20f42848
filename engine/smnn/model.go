package smnn

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/locality"
	"github.com/topolearn/topolearn/engine/smnn/internal/walk"
	"github.com/topolearn/topolearn/internal/simd"
	"github.com/topolearn/topolearn/internal/sparse"
)

// Model is a trained network. It holds no device and never changes, so
// goroutines may share it.
type Model struct {
	description description
	vertices    vertices
	// weights is P, vertices x outputs.
	weights   []float64
	quantiles quantile.Table
	decision  Decision

	// kernels serve the calls that take no backend.
	kernels *simd.Kernels

	// These are worked out when first needed.
	cloud    func(*simd.Kernels) *cloud.Cloud
	geometry func(*simd.Kernels) *geometry
	columns  func() *comparer
	rowOrder func() []int
	checksum func() string
	// background lists the vertices that reasons compare a row with.
	background func() []int
	// rowReaders holds a *rowReader for each goroutine that predicts single rows.
	rowReaders *sync.Pool
}

// start readies a model whose description and vertices are set. The device may be nil.
func (m *Model) start(device backend.Backend) {
	m.kernels = simd.For(device)
	m.rowReaders = new(sync.Pool)
	m.cloud = oncePerKernels(func(kernels *simd.Kernels) *cloud.Cloud {
		if m.vertices.lifts != nil {
			return cloud.WithLifts(m.vertices.points, m.vertices.lifts, kernels)
		}
		return cloud.New(m.vertices.points, m.vertices.keys, locality.TieBreak, kernels)
	})
	m.geometry = oncePerKernels(m.newGeometry)
	m.columns = sync.OnceValue(m.newComparer)
	m.background = sync.OnceValue(m.chooseBackground)
	m.rowOrder = sync.OnceValue(m.vertices.inRowOrder)
	m.checksum = sync.OnceValue(func() string {
		// Only a number that is not finite could fail, and a model has none.
		checksum, _ := m.contents().Checksum()
		return checksum
	})
}

// keepLifts has a large support's lifts saved with it. Finding them takes a tree of
// all the points, which is most of the time of one prediction from a file.
func (m *Model) keepLifts() {
	const manyValues = 1 << 19
	if m.description.Settings.Method == Local && len(m.vertices.points.Values) > manyValues {
		m.vertices.lifts = m.cloud(m.kernels).Lifts
	}
}

// oncePerKernels is sync.OnceValue for what is laid out to suit a set of kernels.
func oncePerKernels[T any](build func(*simd.Kernels) T) func(*simd.Kernels) T {
	built := map[*simd.Kernels]func() T{}
	for _, kernels := range simd.Available() {
		built[kernels] = sync.OnceValue(func() T { return build(kernels) })
	}
	return func(kernels *simd.Kernels) T { return built[kernels]() }
}

func (m *Model) network() sparse.Network {
	return sparse.Network{Kernels: m.kernels, Weights: m.weights}
}

func (m *Model) newGeometry(kernels *simd.Kernels) *geometry {
	settings, v := m.description.Settings, &m.vertices
	if settings.Method == Local {
		return localGeometry(v.points, m.cloud(kernels), *settings.Locality)
	}
	c := walk.New(v.points, v.keys, kernels)
	if settings.Method == Paper {
		c.SetSphere(m.description.Centre, settings.Radius)
	}
	// The choice rests on the model alone, so that a row's answer has the same
	// bits however many rows come with it.
	c.KeepIfItRepays(m.TrainingRows())
	return walkGeometry(v.points, c)
}

// Settings returns the model's Config, with every default resolved.
func (m *Model) Settings() Config { return m.description.Settings.saved() }

// Schema describes the columns that the model takes. Its slices must not be written to.
func (m *Model) Schema() dataset.Schema { return m.description.Pipeline.Schema() }

// Pipeline returns the model's fitted preparation.
func (m *Model) Pipeline() *prepare.Pipeline { return m.description.Pipeline }

// Features names the columns of the scaled space.
func (m *Model) Features() []string { return slices.Clone(m.description.Pipeline.Features()) }

// Classes returns the training rows' labels, sorted, and then Unknown under the
// Fixed method. Probabilities, logits and weights are in this order.
func (m *Model) Classes() []string { return slices.Clone(m.description.Classes) }

// Regresses reports whether the model predicts a number. It then has no Classes.
func (m *Model) Regresses() bool { return m.description.Classes == nil }

// outputs counts the logits: one for each class, or the one number.
func (m *Model) outputs() int { return max(1, len(m.description.Classes)) }

// History is how training went.
type History struct {
	// Errors holds each epoch's mean cross-entropy, or squared error for a target.
	Errors []float64 `json:"errors"`
}

// History returns how training went.
func (m *Model) History() History { return History{slices.Clone(m.description.History.Errors)} }

// HoldsTrainingRows reports whether the model gives rows away. It does, unless its
// support is a map that [stm.Model.HoldsTrainingRows] clears.
func (m *Model) HoldsTrainingRows() bool { return !m.description.Anonymous }

// TrainingScores scores some of the training rows, each by weights that were trained
// without it. What the result points to must not be written to.
func (m *Model) TrainingScores() Scores { return m.description.Training }

// TrainingRows counts the rows that trained the model.
func (m *Model) TrainingRows() int { return cmp.Or(m.description.Rows, m.description.Training.Rows) }

// ScoredHeldOutRows is false for a model of the first release, whose TrainingScores
// left out each row's own vertex but came from weights that had seen the row.
func (m *Model) ScoredHeldOutRows() bool { return m.description.Rows > 0 }

// Checksum identifies the model: it is the one in its saved file.
func (m *Model) Checksum() string { return m.checksum() }

// Vertex is a point of the support.
type Vertex struct {
	// Row is its index in the training data or the support's own rows, or its unit
	// in a map. Of equal rows it is the first with the commonest label. A corner of
	// the Fixed method's polytope has -1.
	Row int
	// File names the one that Row counts in, if there were several.
	File string `json:",omitempty"`
	// ID is empty if the rows had none.
	ID, Label string
	// Target, in place of Label, is the mean of those of its rows.
	Target float64 `json:",omitempty"`
	// Values is in the columns and units of the model's Schema, with NaN for a
	// missing value. Scaled is the same point in the model's Features.
	Values, Scaled []float64
	// Weights holds what it adds to each class's logit, or to the number, at a coordinate of 1.
	Weights []float64
}

// Vertices returns the size of the support.
func (m *Model) Vertices() int { return m.vertices.size() }

// Vertex returns a vertex by its index, from 0 up to Vertices, in order of Row.
func (m *Model) Vertex(index int) Vertex { return m.vertex(m.rowOrder()[index]) }

func (m *Model) vertex(t int) Vertex {
	v := &m.vertices
	vertex := Vertex{Row: -1, Scaled: slices.Clone(v.points.At(t)), Weights: slices.Clone(m.weights[t*m.outputs():][:m.outputs()])}
	if m.Regresses() {
		vertex.Target = v.targets[t]
	} else {
		vertex.Label = m.description.Classes[v.labels[t]]
	}
	if v.isCorner(t) {
		vertex.Values = m.description.Pipeline.Invert(vertex.Scaled)
		return vertex
	}
	vertex.Row, vertex.Values = int(v.rows[t]), v.values(t)
	vertex.File = v.files.file(t)
	if v.ids != nil {
		vertex.ID = v.ids[t]
	}
	return vertex
}

// Simplices triangulates the support in scaled space, and yields each simplex as
// ascending indices for [Model.Vertex]. A flat support has simplices of its own
// dimension. A triangulation that would not fit in 1 GiB is refused.
func (m *Model) Simplices(ctx context.Context) (iter.Seq[[]int], error) {
	triangulation, err := walk.New(m.vertices.points, m.vertices.keys, m.kernels).Triangulate(ctx)
	if err != nil {
		return nil, err
	}
	indices := make([]int, m.Vertices())
	for index, t := range m.rowOrder() {
		indices[t] = index
	}
	return func(yield func([]int) bool) {
		for corners := range triangulation.Simplices() {
			simplex := make([]int, len(corners))
			for k, t := range corners {
				simplex[k] = indices[t]
			}
			slices.Sort(simplex)
			if !yield(simplex) {
				return
			}
		}
	}, nil
}

// addPolytope surrounds the Fixed method's sphere with a cross-polytope, whose
// 2d corners bear the last class.
func (m *Model) addPolytope() {
	v := &m.vertices
	centre := m.description.Centre
	classes := len(m.description.Classes)
	arm := m.description.Settings.Radius * math.Sqrt(float64(len(centre)))
	v.points.Values, v.keys = slices.Clone(v.points.Values), slices.Clone(v.keys)
	for k := range 2 * len(centre) {
		corner := slices.Clone(centre)
		corner[k/2] += float64(float64(k%2*2-1) * arm)
		v.points.Values = append(v.points.Values, corner...)
		v.keys = append(v.keys, hashValues([]float64{float64(k)}))
		v.labels = append(v.labels, int32(classes-1))
		m.weights = append(m.weights, make([]float64, classes)...)
		m.weights[len(m.weights)-1] = 1
	}
}
