package figure

import (
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/internal/scoring"
)

func (r scoredRows) rocPicture() (*Picture, error) {
	classes, err := r.detections()
	if err != nil {
		return nil, err
	}
	var entries []entry
	for k, class := range classes {
		area := class.Ranking.Area()
		if area == nil {
			return nil, fmt.Errorf("every row has the label %q, so there can be no false alarms: give rows of another class too", class.name)
		}
		entries = append(entries, class.entry(k, *area))
	}
	c := shareChart("False positive rate: the share of other rows taken for the class", "Recall: the share of the class that is found")
	curves := c.block(func(p pen) {
		p.stroke(rule, 1, c.diagonal())
		for k, class := range classes {
			p.stroke(categoryColour(k), 1.5, rocCurve(c, &class.Ranking))
		}
	})
	caption := fmt.Sprintf("A class against the rest at every threshold, for %s. Guessing would follow the diagonal, with an area of 0.5.", r.named(classes[0].Ranking.Total.Rows()))
	return newPicture("ROC curve of the SMNN", caption, beside(keyGap, curves, legend("Class (area)", entries...))), nil
}

// rocCurve leaves out steps too small to see, so that a file's size does not grow with the rows.
func rocCurve(c chart, ranking *scoring.Ranking) polygon {
	const leastStep = 0.25
	total := ranking.Total
	curve := polygon{c.toPage(0, 0)}
	for _, reached := range ranking.Curve() {
		at := c.toPage(float64(reached.Negative)/float64(total.Negative), float64(reached.Positive)/float64(total.Positive))
		last := curve[len(curve)-1]
		if reached == total || math.Hypot(at.x-last.x, at.y-last.y) >= leastStep {
			curve = append(curve, at)
		}
	}
	return curve
}
