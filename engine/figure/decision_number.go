package figure

import (
	"image/color"
	"math"
)

// These are the parts of a decision picture that differ for a model with a target.

// shade places a target or a prediction on the scale of the vertices' targets.
func (d *decision) shade(value float64) color.RGBA { return ramp(d.targets.share(value)) }

func (d *decision) drawNumbers(p pen, radius float64) {
	for _, m := range d.rows {
		p.fill(d.shade(m.value), circle(d.spot(m), 1.8))
	}
	for _, m := range d.support {
		p.fill(ink, circle(d.spot(m), radius*1.2))
		p.fill(d.shade(m.value), circle(d.spot(m), radius*0.95))
	}
	if d.curve != nil {
		p.stroke(categoryColour(2), 1.5, d.curve)
	}
}

func (d *decision) targetKey() block {
	return stack(10, line("Vertices, by "+targetName(d.model), headingText, keyWidth), colourBar(d.targets, ramp, keyHeight, 0))
}

// ownOr returns row i's target, or the prediction if it has none.
func ownOr(targets []float64, i int, prediction float64) float64 {
	if targets == nil || math.IsNaN(targets[i]) {
		return prediction
	}
	return targets[i]
}
