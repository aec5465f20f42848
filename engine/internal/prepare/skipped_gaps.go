package prepare

import (
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
)

// Gaps says how a distance between features skips the kept gaps of a row. It is nil if
// gaps are not kept, or if features mix columns, so that a gap can only be filled in.
func (p *Pipeline) Gaps() *backend.Gaps {
	if p.schema.Missing != dataset.MissingKeep || p.sources == nil {
		return nil
	}
	gaps := &backend.Gaps{Layers: make([]int32, len(p.sources)), LayerWeights: []float64{1}}
	for _, j := range p.sources {
		// A column counts once, however many categories it has.
		gaps.Widths = append(gaps.Widths, 1/float64(max(1, len(p.schema.Columns[j].Categories))))
	}
	if len(p.settings.Layers) == 0 {
		return gaps
	}
	gaps.LayerWeights = nil
	for _, layer := range p.settings.Layers {
		gaps.LayerWeights = append(gaps.LayerWeights, layer.Weight)
	}
	for k, layer := range p.featureLayers() {
		gaps.Layers[k] = int32(layer)
	}
	return gaps
}

// asMeasured returns the pipeline so far as a distance will see it: with the gaps that it skips.
func (p *Pipeline) asMeasured() *Pipeline {
	measured := *p
	measured.showsGaps = p.filled && p.settings.Components == 0
	return &measured
}

func (p *Pipeline) restoreGaps(features, row []float64) {
	for k, j := range p.sources {
		if math.IsNaN(row[j]) {
			features[k] = math.NaN()
		}
	}
}
