package prepare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/internal/option"
)

// otherLayer has the columns that no layer names.
const otherLayer = "(other)"

// addLayers multiplies each layer's features by one factor, so that its share of their total
// variance, and so of the mean squared distance between rows, is its share of the weights.
func (p *Pipeline) addLayers(ctx context.Context, data *dataset.Large, options Options) error {
	if len(p.settings.Layers) == 0 {
		return nil
	}
	if err := p.resolveLayers(options); err != nil {
		return err
	}
	variances, err := p.asMeasured().layerVariances(ctx, data, options)
	if err != nil {
		return err
	}
	var variance, weight float64
	for at, layer := range p.settings.Layers {
		if variances[at] == 0 {
			options.noticef("warning: layer %q does not vary, so it counts for nothing", layer.Name)
			continue
		}
		variance += variances[at]
		weight += layer.Weight
	}
	var s weigh
	for _, at := range p.featureLayers() {
		factor := 1.0
		if variances[at] > 0 {
			factor = math.Sqrt(p.settings.Layers[at].Weight / weight * (variance / variances[at]))
		}
		if !isFactor(factor) {
			return fmt.Errorf(option.Layers+": layer %q differs too much from the others in size or weight: scale the columns, or bring the weights closer", p.settings.Layers[at].Name)
		}
		s.Factors = append(s.Factors, factor)
	}
	return p.add(&s)
}

// layerVariances sums the variances of each layer's features, without their wild values.
func (p *Pipeline) layerVariances(ctx context.Context, data *dataset.Large, options Options) ([]float64, error) {
	sample, err := options.draw(ctx, data, fenceRows)
	if err != nil {
		return nil, err
	}
	fences := make([]wild.Fence, len(p.features))
	if err := p.eachColumn(ctx, sample, func(k int, values []float64) { fences[k] = wild.FarFenceOf(slices.DeleteFunc(values, math.IsNaN)) }); err != nil {
		return nil, err
	}
	columns, err := p.summarise(ctx, data, options, fences)
	if err != nil {
		return nil, err
	}
	variances := make([]float64, len(p.settings.Layers))
	for k, at := range p.featureLayers() {
		if column := columns[k]; column.values > 0 && !wild.OnlyRounding(column.Lowest, column.Highest) {
			variances[at] += float64(column.deviation * column.deviation)
		}
	}
	return variances, nil
}

// resolveLayers gives each layer its weight and the names of its columns, and every column a layer.
func (p *Pipeline) resolveLayers(options Options) error {
	owners := map[string]string{}
	named := map[string]bool{}
	for at := range p.settings.Layers {
		layer := &p.settings.Layers[at]
		layer.Weight = cmp.Or(layer.Weight, 1)
		switch {
		case layer.Name == "":
			return errors.New(option.Layers + ": a layer has no name: give each one")
		case named[layer.Name]:
			return fmt.Errorf(option.Layers+": two layers are called %q: give all its columns at once, or rename one", layer.Name)
		case !isFactor(layer.Weight):
			return fmt.Errorf(option.Layers+": the weight of %q is %g: give one from %g to %g", layer.Name, layer.Weight, 1/largestFactor, largestFactor)
		}
		named[layer.Name] = true
		if _, err := p.resolve(option.Layers, &layer.Columns); err != nil {
			return err
		}
		for _, column := range layer.Columns {
			if owner, taken := owners[column]; taken {
				return fmt.Errorf(option.Layers+": column %q is in both %q and %q: give it to one", column, owner, layer.Name)
			}
			owners[column] = layer.Name
		}
	}
	rest := slices.DeleteFunc(p.schema.Names(), func(column string) bool { return owners[column] != "" })
	if len(rest) > 0 {
		options.noticef("the columns in no layer form one more, of weight 1: %s", quote.List(rest...))
		p.settings.Layers = append(p.settings.Layers, dataset.Layer{Name: otherLayer, Columns: rest, Weight: 1})
	}
	return nil
}

// featureLayers returns each feature's index in the settings' layers.
func (p *Pipeline) featureLayers() (layers []int) {
	ofColumn := map[string]int{}
	for at, layer := range p.settings.Layers {
		for _, column := range layer.Columns {
			ofColumn[column] = at
		}
	}
	for _, j := range p.sources {
		layers = append(layers, ofColumn[p.schema.Columns[j].Name])
	}
	return layers
}
