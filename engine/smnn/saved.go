package smnn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/modelfile"
)

const kind = "smnn"

// description is the part of a model that is saved as JSON.
type description struct {
	Pipeline *prepare.Pipeline `json:"preparation"`
	Settings Config            `json:"settings"`
	Classes  []string          `json:"classes"`
	// Centre is that of the sphere, in scaled space.
	Centre   []float64 `json:"centre,omitempty"`
	IDs      []string  `json:"ids,omitempty"`
	History  History   `json:"history"`
	Training Scores    `json:"training"`
	// Rows counts the training rows. In format 1 it is 0, and Training has the count.
	Rows  int    `json:"rows,omitempty"`
	Prior *prior `json:"prior,omitempty"`
	// Intervals is set for a target, and Classes is not.
	Intervals *intervals `json:"intervals,omitempty"`
	// QuantilesOf says what a percentile ranks. In format 1 it is empty, for the residual.
	QuantilesOf string `json:"quantiles_of,omitempty"`
	// Files is set if the vertices came from several.
	Files *origins `json:"files,omitempty"`
	// Anonymous says that the vertices are a map's prototypes, each a blend of several rows.
	Anonymous bool `json:"anonymous,omitempty"`
}

const ofDistances = "distance"

// FormatVersion implements modelfile.Versioned.
func (d description) FormatVersion() int {
	if d.QuantilesOf == "" {
		return 1
	}
	return 2
}

// ranked returns the measure that the model's quantiles are of.
func (d *description) ranked(r remoteness) float64 {
	if d.QuantilesOf == ofDistances {
		return r.Distance
	}
	return r.Residual
}

func (m *Model) contents() modelfile.Contents {
	v, d := &m.vertices, m.description
	d.IDs = v.ids
	d.Files = v.files
	tensors := map[string]modelfile.Tensor{
		"points":    modelfile.Matrix(v.points.Values, v.points.Width),
		"weights":   modelfile.Matrix(m.weights, m.outputs()),
		"keys":      modelfile.Vector(converted[int64](v.keys)),
		"rows":      modelfile.Vector(v.rows),
		"quantiles": modelfile.Vector(m.quantiles),
	}
	if m.Regresses() {
		tensors["targets"] = modelfile.Vector(v.targets)
	} else {
		tensors["labels"] = modelfile.Vector(v.labels)
	}
	if v.lifts != nil {
		tensors["lifts"] = modelfile.Vector(v.lifts)
	}
	if v.masses != nil {
		tensors["masses"] = modelfile.Vector(v.masses)
	}
	if v.bytes != nil {
		tensors["byte_values"] = modelfile.Matrix(v.bytes, v.width())
	} else {
		tensors["values"] = modelfile.Matrix(v.floats, v.width())
	}
	d.moveConfusion(tensors)
	d.Pipeline.AddTensors(tensors)
	return modelfile.Contents{Kind: kind, Description: d, Tensors: tensors}
}

func converted[To, From int64 | uint64](from []From) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = To(value)
	}
	return to
}

// WriteTo writes the model, with its support's rows, as a safetensors file.
func (m *Model) WriteTo(w io.Writer) (int64, error) { return m.contents().WriteTo(w) }

// Save writes the model to a file, whole or not at all.
func (m *Model) Save(path string) error { return modelfile.Save(path, m) }

// Load opens a saved model.
func Load(path string) (*Model, error) { return modelfile.Load(path, Read) }

// Read reads what WriteTo wrote.
func Read(r io.Reader) (*Model, error) {
	file, err := modelfile.Decode(r)
	if err != nil {
		return nil, err
	}
	if file.Kind != kind {
		return nil, fmt.Errorf("the model is of kind %q, and this needs an SMNN", file.Kind)
	}
	m := new(Model)
	if err := file.Describe(&m.description); err != nil {
		return nil, err
	}
	if err := m.description.validate(); err != nil {
		return nil, err
	}
	if err := cmp.Or(m.description.Pipeline.ReadTensors(file), m.readTensors(file), m.description.readConfusion(file)); err != nil {
		return nil, err
	}
	m.start(nil)
	checksum := file.Checksum
	m.checksum = func() string { return checksum }
	return m, nil
}

var errInconsistent = errors.New("the model's parts do not fit each other: train it again")

func (d description) validate() error {
	c := d.Settings
	if err := c.validateSaved(); err != nil {
		return err
	}
	regresses := d.Classes == nil && c.Method == Local && d.Intervals != nil && len(d.Intervals.Misses) > 0
	if d.Pipeline == nil || len(d.Classes) == 0 && !regresses || c.Method == "" || c.Method == Local && c.Locality == nil ||
		d.QuantilesOf != "" && d.QuantilesOf != ofDistances ||
		c.Method != Local && (len(d.Centre) != len(d.Pipeline.Features()) || c.Radius == 0) {
		return errInconsistent
	}
	return nil
}

func (m *Model) readTensors(file *modelfile.File) error {
	v, d := &m.vertices, m.description
	var keys []int64
	if err := cmp.Or(readTensor(file, "keys", &keys, -1), readTensor(file, "rows", &v.rows, -1)); err != nil {
		return err
	}
	v.keys = converted[uint64](keys)
	v.ids = d.IDs
	v.files = d.Files
	v.points.Width = len(d.Pipeline.Features())
	err := cmp.Or(
		readTensor(file, "points", &v.points.Values, v.size()*v.points.Width),
		readTensor(file, "weights", &m.weights, v.size()*m.outputs()),
		readTensor(file, "quantiles", (*[]float64)(&m.quantiles), quantile.Points),
	)
	if m.Regresses() {
		err = cmp.Or(err, readTensor(file, "targets", &v.targets, v.size()))
	} else {
		err = cmp.Or(err, readTensor(file, "labels", &v.labels, v.size()))
	}
	if file.Has("lifts") {
		err = cmp.Or(err, readTensor(file, "lifts", &v.lifts, v.size()))
	}
	if file.Has("masses") {
		err = cmp.Or(err, readTensor(file, "masses", &v.masses, len(v.rows)))
	}
	if cells := len(v.rows) * len(m.Schema().Columns); file.Has("byte_values") {
		err = cmp.Or(err, readTensor(file, "byte_values", &v.bytes, cells))
	} else {
		err = cmp.Or(err, readTensor(file, "values", &v.floats, cells))
	}
	if len(v.rows) == 0 || len(v.rows) > v.size() || v.ids != nil && len(v.ids) != len(v.rows) || !v.files.fits(len(v.rows)) ||
		vector.Largest(v.points.Values) > 1e6*largestFeature ||
		slices.ContainsFunc(v.labels, func(class int32) bool { return class < 0 || int(class) >= len(d.Classes) }) {
		return errInconsistent
	}
	return err
}

func readTensor[T modelfile.Element](file *modelfile.File, name string, dst *[]T, count int) (err error) {
	*dst, err = modelfile.Values[T](file, name, count)
	return err
}
