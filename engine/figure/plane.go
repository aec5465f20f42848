package figure

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/eigen"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/parallel"
)

// plane leads from a network's scaled space to the two axes of a picture.
type plane struct {
	xTitle, yTitle string
	// project takes a row both in the data's columns and in scaled space.
	project func(values, scaled []float64) point
	// row leads back to the data's columns. It is nil for a projection.
	row func(at point) []float64
	// caption says what the picture leaves out.
	caption string
}

// line says that the space has one dimension, so that the upright axis means nothing.
func (p plane) line() bool { return p.yTitle == "" }

func newPlane(ctx context.Context, pipeline *prepare.Pipeline, vertices []smnn.Vertex, options Options) (plane, error) {
	features := pipeline.Features()
	schema := pipeline.Schema()
	settings := pipeline.Settings()
	hasCategories := slices.ContainsFunc(schema.Columns, func(c dataset.Column) bool { return c.Categories != nil })
	switch {
	case !hasCategories && len(schema.Columns) <= 2 && settings.Transforms == nil && settings.Components == 0:
		return dataPlane(pipeline), nil
	case hasCategories || len(features) > 2:
		return projection(ctx, vertices, options.Backend)
	}
	var titles [2]string
	for k, feature := range features {
		titles[k] = feature + " (scaled)"
	}
	return plane{
		xTitle: titles[0], yTitle: titles[1],
		project: func(_, scaled []float64) point { return pointOf(scaled) },
		row:     func(at point) []float64 { return pipeline.Invert([]float64{at.x, at.y}[:len(features)]) },
	}, nil
}

// dataPlane has the data's own one or two columns for axes, whatever the model makes of them.
func dataPlane(pipeline *prepare.Pipeline) plane {
	names := pipeline.Schema().Names()
	var titles [2]string
	copy(titles[:], names)
	return plane{
		xTitle: titles[0], yTitle: titles[1],
		project: func(values, scaled []float64) point {
			values = slices.Clone(values)
			for j, value := range values {
				// A gap is drawn at the value that fills it.
				if math.IsNaN(value) {
					values[j] = pipeline.Invert(scaled)[j]
				}
			}
			return pointOf(values)
		},
		row: func(at point) []float64 { return []float64{at.x, at.y}[:len(names)] },
	}
}

func pointOf(values []float64) point {
	var at [2]float64
	copy(at[:], values)
	return point{at[0], at[1]}
}

// projection is the plane of the vertices' first two principal components.
func projection(ctx context.Context, vertices []smnn.Vertex, device backend.Backend) (plane, error) {
	// The covariance of more features than this would take gigabytes, so wider data is thinned to evenly spaced features.
	const mostFeatures = 2048
	width := len(vertices[0].Scaled)
	stride := (width + mostFeatures - 1) / mostFeatures
	mean := make([]float64, width)
	for _, vertex := range vertices {
		floats.AddScaled(mean, 1/float64(len(vertices)), vertex.Scaled)
	}
	centred := func(scaled []float64) (values []float64) {
		for j := 0; j < width; j += stride {
			values = append(values, scaled[j]-mean[j])
		}
		// With only one feature, a second is added so that the plot has two axes.
		return append(values, make([]float64, max(0, 2-len(values)))...)
	}
	var rows []float64
	for _, vertex := range vertices {
		rows = append(rows, centred(vertex.Scaled)...)
	}
	products := eigen.NewProducts(len(rows)/len(vertices), parallel.Threads(device), device)
	if err := products.Add(ctx, rows, 1); err != nil {
		return plane{}, err
	}
	axes, share, err := products.Leading(ctx, 2)
	caption := fmt.Sprintf("A projection from %s onto the plane that keeps the most of the support's variance (%s). "+
		"Rows that overlap here may lie apart, so no regions are drawn.", counted(width, "dimension"), percent(share))
	if stride > 1 {
		caption += fmt.Sprintf(" It uses one dimension in %d.", stride)
	}
	return plane{
		xTitle: "First principal component", yTitle: "Second principal component", caption: caption,
		project: func(_, scaled []float64) point {
			values := centred(scaled)
			return point{floats.Dot(values, axes[0]), floats.Dot(values, axes[1])}
		},
	}, err
}
