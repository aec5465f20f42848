package figure

import (
	"fmt"
	"image/color"
	"math"
)

func (r scoredRows) calibrationPicture() (*Picture, error) {
	classes, err := r.detections()
	if err != nil {
		return nil, err
	}
	var entries []entry
	for k, class := range classes {
		entries = append(entries, class.entry(k, class.Scores(class.name).CalibrationError))
	}
	c := shareChart("Mean probability of the class", "Share of the rows that are of the class")
	curves := c.block(func(p pen) {
		p.stroke(rule, 1, c.diagonal())
		for k, class := range classes {
			p.calibrationCurve(c, class, categoryColour(k))
		}
	})
	caption := fmt.Sprintf("Ten bins of probability, for %s. True probabilities lie on the diagonal. A larger dot holds more rows, and a small one may stray by chance.",
		r.named(classes[0].Ranking.Total.Rows()))
	return newPicture("Calibration of the SMNN", caption, beside(keyGap, curves, legend("Class (calibration error)", entries...))), nil
}

func (p pen) calibrationCurve(c chart, class detected, colour color.RGBA) {
	var curve polygon
	var dots []polygon
	for k := range class.Bins {
		bin := &class.Bins[k]
		rows := float64(bin.Counts.Rows())
		if rows == 0 {
			continue
		}
		at := c.toPage(bin.Probabilities.Mean(), float64(bin.Counts.Positive)/rows)
		curve = append(curve, at)
		dots = append(dots, circle(at, 1.5+6*math.Sqrt(rows/float64(class.Ranking.Total.Rows()))))
	}
	p.stroke(colour, 1, curve)
	p.fill(colour, dots...)
}
