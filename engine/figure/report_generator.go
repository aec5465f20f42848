package figure

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/logicle"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/stm"
)

// pageGenerator is what page/generate.js needs to repeat [stm.Model.Generate].
type pageGenerator struct {
	Smoothing float64 `json:"smoothing"`
	// Prototypes are unscaled, but still transformed and with a feature for each category.
	Prototypes packed `json:"prototypes"`
	// Transforms holds one for each column that has any.
	Transforms map[int]dataset.Transform `json:"transforms"`
	// Logicles holds the way back for each column whose transform is logicle.
	Logicles map[int]logicle.Curve `json:"logicles,omitempty"`
	// Tails are still drawn in too.
	Tails []prepare.Tail `json:"tails,omitempty"`
	// Under the cosine metric a blend is stretched from Origin, until that of Scaled has length 1.
	Scaled *packed   `json:"scaled,omitempty"`
	Origin []float64 `json:"origin,omitempty"`
}

// packed is rows of little-endian floats of Size bytes each.
type packed struct {
	Size  int    `json:"size"`
	Width int    `json:"width"`
	Bytes []byte `json:"bytes"`
}

func pack(rows [][]float64, size int) packed {
	p := packed{size, len(rows[0]), make([]byte, 0, size*len(rows)*len(rows[0]))}
	for _, row := range rows {
		for _, value := range row {
			if size == 4 {
				p.Bytes = binary.LittleEndian.AppendUint32(p.Bytes, math.Float32bits(float32(value)))
			} else {
				p.Bytes = binary.LittleEndian.AppendUint64(p.Bytes, math.Float64bits(value))
			}
		}
	}
	return p
}

func floatSize(schema dataset.Schema) int {
	// Pixels lose nothing that can be seen in single precision, and halve the page.
	if schema.ImageShape != nil {
		return 4
	}
	return 8
}

// newPlainGenerator blends some rows as they are, so it holds nothing that they
// do not. A NaN stays one, in each feature of its column.
func newPlainGenerator(schema dataset.Schema, rows [][]float64) pageGenerator {
	features := make([][]float64, len(rows))
	for unit, row := range rows {
		for j, value := range row {
			features[unit] = append(features[unit], featuresOf(schema.Columns[j], value)...)
		}
	}
	return pageGenerator{Smoothing: stm.DefaultSmoothing, Prototypes: pack(features, floatSize(schema)), Transforms: map[int]dataset.Transform{}}
}

func featuresOf(column dataset.Column, value float64) []float64 {
	switch {
	case column.Categories == nil:
		return []float64{value}
	case math.IsNaN(value):
		return blankRow(len(column.Categories))
	}
	features := make([]float64, len(column.Categories))
	features[int(value)] = 1
	return features
}

func newPageGenerator(model *stm.Model) pageGenerator {
	pipeline := model.Pipeline()
	size := floatSize(model.Schema())
	g, rows := pageGenerator{Smoothing: stm.DefaultSmoothing, Transforms: map[int]dataset.Transform{}}, model.ScaledPrototypes()
	if model.Settings().Metric == stm.Cosine {
		g.Scaled, g.Origin = new(pack(rows, size)), pipeline.Unscale(make([]float64, len(rows[0])))
	}
	for unit, row := range rows {
		rows[unit] = pipeline.Unscale(row)
	}
	g.Prototypes = pack(rows, size)
	g.Tails = pipeline.Tails()
	g.Logicles = pipeline.LogicleCurves()
	names := model.Schema().Names()
	for _, transform := range pipeline.Settings().Transforms {
		for _, name := range transform.Columns {
			g.Transforms[slices.Index(names, name)] = dataset.Transform{Function: transform.Function, Cofactor: transform.Cofactor}
		}
	}
	return g
}
