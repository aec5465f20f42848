package stm

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/modelfile"
	"github.com/topolearn/topolearn/internal/simd"
)

// description is the part of a model that is saved as JSON.
type description struct {
	Pipeline    *prepare.Pipeline `json:"preparation"`
	Settings    Config            `json:"settings"`
	OwnOperator bool              `json:"own_operator,omitempty"`
	Gain        float64           `json:"gain"`
	// Classes lacks any of the schema's whose rows all had no cosine distance.
	Classes    []string     `json:"classes,omitempty"`
	AnchorAxes []anchorAxis `json:"targets,omitempty"`
	// Segments names each unit's segment.
	Segments []string `json:"segments,omitempty"`
	History  History  `json:"history"`
	// HoldsRows is nil in a model of the first release.
	HoldsRows *bool `json:"holds_training_rows,omitempty"`
	// AllLabelled says that every training row had a label, so that a unit's purity is
	// a share of its hits. The first release did not record it.
	AllLabelled bool `json:"all_labelled,omitempty"`
	// Weighted says that some training rows may have counted for more than others.
	Weighted bool `json:"weighted,omitempty"`
	// PlainHits holds the hits without the class weights, if there were any.
	PlainHits []float64 `json:"plain_hits,omitempty"`
	// Present is nil unless the training rows had gaps.
	Present presence `json:"present,omitempty"`
	// Relabelled says that the refined prototypes have labels of their own.
	Relabelled bool `json:"relabelled,omitempty"`
	// Sparse says that rows are measured as sparse ones, which differs only in rounding.
	Sparse bool `json:"sparse,omitempty"`
	// Updates counts the times that the map has learnt from further rows.
	Updates int     `json:"updates,omitempty"`
	Target  *target `json:"target,omitempty"`
}

func (d description) isBanded() bool { return d.Target != nil && d.Target.Bands != nil }

// FormatVersion implements modelfile.Versioned.
func (d description) FormatVersion() int {
	if d.Relabelled || d.Target != nil || d.Settings.Metric == Manhattan {
		return 2
	}
	return d.Pipeline.FormatVersion()
}

func (m *Model) contents() modelfile.Contents {
	tensors := map[string]modelfile.Tensor{
		"prototypes":     modelfile.Matrix(m.prototypes, m.space.Width()),
		"centre":         modelfile.Vector(m.space.Centre),
		"hits":           modelfile.Vector(m.hits),
		"mean_distances": modelfile.Vector(m.meanDistances),
		"quantiles":      modelfile.Vector(m.quantiles),
	}
	if m.labels != nil {
		tensors["labels"], tensors["purities"] = modelfile.Vector(m.labels), modelfile.Vector(m.purities)
	}
	if m.refined != nil {
		tensors["refined"] = modelfile.Matrix(m.refined, m.space.Width())
	}
	if m.refinedLabels != nil {
		tensors["refined_labels"] = modelfile.Vector(m.refinedLabels)
	}
	if m.values != nil {
		m.addTargetTensors(tensors)
	}
	if m.record != nil {
		m.record.addTensors(tensors)
	}
	m.space.Pipeline.AddTensors(tensors)
	return modelfile.Contents{Kind: string(m.description.Settings.Kind), Description: m.description, Tensors: tensors}
}

// seal finishes a model that was just made or changed.
func (m *Model) seal() {
	m.start()
	m.checksum = sync.OnceValue(func() string {
		// Only a model that cannot be saved has none, and Save says why.
		checksum, _ := m.contents().Checksum()
		return checksum
	})
}

// start gives a model what it needs to answer, and does not save.
func (m *Model) start() {
	space := m.space
	m.kernels = simd.For(nil)
	m.lengths = sync.OnceValue(m.squaredLengths)
	m.mappers = &sync.Pool{New: func() any { return space.NewMapper() }}
}

// WriteTo writes the model as a safetensors file.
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
	if !slices.Contains([]Kind{KMeans, SOM, STM, LVQ}, Kind(file.Kind)) {
		return nil, fmt.Errorf("the model is of kind %q, and this needs a map (stm, som, kmeans or lvq)", file.Kind)
	}
	checksum := file.Checksum
	m := &Model{checksum: func() string { return checksum }}
	if err := file.Describe(&m.description); err != nil {
		return nil, err
	}
	if err := m.description.validate(); err != nil {
		return nil, err
	}
	if err := m.readTensors(file); err != nil {
		return nil, err
	}
	m.start()
	if settings := m.description.Settings; settings.Anchors != nil {
		if _, m.regions, err = anchorPlaces(settings.Grid, settings.Anchors, m.description.Classes); err != nil {
			return nil, err
		}
	}
	return m, nil
}

var errInconsistent = errors.New("the model's parts do not fit each other: train it again")

func (d description) validate() error {
	c := d.Settings
	if c.Start == StartGiven {
		c.Start = ""
	}
	if err := c.Validate(); err != nil {
		return err
	}
	if d.Pipeline == nil || c.Kind == "" || c.Units < 1 || c.Segments < 0 || !(d.Gain > 0) ||
		d.Segments != nil && len(d.Segments) != c.Units ||
		d.AnchorAxes != nil && (!c.onGrid() || len(d.AnchorAxes) != len(c.Grid.longAxes())) ||
		d.Target != nil && len(d.Classes) > 0 || d.isBanded() && (!c.onGrid() || len(d.Target.Bands) == 0) ||
		len(d.Classes) == 0 && (c.Anchors != nil || c.Refine > 0) {
		return errInconsistent
	}
	return nil
}

func (m *Model) readTensors(file *modelfile.File) error {
	d := m.description
	m.space = rows.NewSpace(d.Pipeline, metrics[d.Settings.Metric])
	m.space.Gain = d.Gain
	if d.Sparse && (d.Settings.Refine > 0 || !m.space.KeepSparse()) {
		return errInconsistent
	}
	units, width := d.Settings.Units, m.space.Width()
	if d.Present != nil && (len(d.Present) != width || slices.Min(d.Present) < 0) ||
		d.PlainHits != nil && (len(d.PlainHits) != units || slices.Min(d.PlainHits) < 0) {
		return errInconsistent
	}
	err := cmp.Or(
		d.Pipeline.ReadTensors(file),
		readTensor(file, "prototypes", &m.prototypes, units*width),
		readTensor(file, "centre", &m.space.Centre, width),
		readTensor(file, "hits", &m.hits, units),
		readTensor(file, "mean_distances", &m.meanDistances, units),
		readTensor(file, "quantiles", (*[]float64)(&m.quantiles), quantile.Points),
	)
	if len(d.Classes) > 0 {
		err = cmp.Or(err, readTensor(file, "labels", &m.labels, units), readTensor(file, "purities", &m.purities, units))
	}
	if d.Settings.Refine > 0 {
		err = cmp.Or(err, readTensor(file, "refined", &m.refined, units*width))
	}
	if d.Relabelled {
		err = cmp.Or(err, readTensor(file, "refined_labels", &m.refinedLabels, units))
	}
	if d.Target != nil {
		err = cmp.Or(err, m.readTargetTensors(file, units))
	}
	if err == nil && (d.Updates > 0 || d.isBanded()) {
		m.record, err = readRecord(file, units, len(d.Classes))
	}
	if slices.ContainsFunc(slices.Concat(m.labels, m.refinedLabels), func(class int32) bool { return class < 0 || int(class) >= len(d.Classes) }) {
		return errInconsistent
	}
	return err
}

func readTensor[T modelfile.Element](file *modelfile.File, name string, dst *[]T, count int) (err error) {
	*dst, err = modelfile.Values[T](file, name, count)
	return err
}
