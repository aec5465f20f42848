package dataset

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// CheckLabels refuses labels that look like a measurement, such as prices, unless the
// schema has ExactLabels. Call it before any split, which leaves classes with fewer rows.
func (l *Large) CheckLabels(ctx context.Context) error {
	schema := l.outline.schema
	if schema.ExactLabels || len(schema.Classes) < fewestMeasured {
		return nil
	}
	numbers := readLabels(schema.Classes)
	// A measurement may have a word such as "unknown" in its gaps.
	if 10*numbers.count < 9*len(schema.Classes) {
		return nil
	}
	sizes, err := l.stratumSizes(ctx)
	if err != nil || !numbers.areMeasured(sizes[1:]) {
		return err
	}
	fault := l.outline.Errorf(-1, "the labels are %d different numbers from %.6g to %.6g, which look like a measurement and not like classes: "+
		"to predict the number, give the column to "+option.Target+"; if they are classes, give "+option.ExactLabels, numbers.count, numbers.low, numbers.high)
	fault.ColumnName = schema.LabelColumn
	return fault
}

// Fewer labels than fewestMeasured are always classes. Up to mostGrades may be grades, such as 0.5 to 5 stars.
const fewestMeasured, mostGrades = 8, 20

// labelNumbers describes the labels that are numbers.
type labelNumbers struct {
	count     int
	low, high float64
	// plain is false if any has a fraction, or a currency or percent sign.
	plain bool
}

func readLabels(classes []string) labelNumbers {
	n := labelNumbers{low: math.Inf(1), high: math.Inf(-1), plain: true}
	for _, class := range classes {
		value, kind := spelling.Notation{}.Read([]byte(class), spelling.Markers{})
		if kind == spelling.OtherMark {
			value, kind = spelling.Notation{Comma: true, Certain: true}.Read([]byte(class), spelling.Markers{})
		}
		if kind != spelling.Number && kind != spelling.Amount {
			continue
		}
		n.count++
		n.low = min(n.low, value)
		n.high = max(n.high, value)
		n.plain = n.plain && kind == spelling.Number && value == math.Floor(value)
	}
	return n
}

// areMeasured goes by the values that come only once: a measurement has such in its
// tails, however many rows there are, and numbered classes have several rows each.
func (n labelNumbers) areMeasured(sizes []int) bool {
	const fewSingles, manySingles = 3, 10
	singles := 0
	for _, size := range sizes {
		if size == 1 {
			singles++
		}
	}
	if n.count > mostGrades {
		return !n.plain || singles >= min(max(n.count/10, fewSingles), manySingles)
	}
	areSerial := n.plain && n.high-n.low < float64(2*n.count)
	return !areSerial && 2*singles > n.count
}
