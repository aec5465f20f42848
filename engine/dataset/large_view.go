package dataset

import "iter"

// Relabelled returns the same rows under other classes, some of which may have no
// rows. classOf gives an index in classes, or -1, for row i of a part of l. The
// result shares l's rows, and needs no closing.
func (l *Large) Relabelled(classes []string, classOf func(part *Dataset, i int) int) *Large {
	return l.changed(func(part *Dataset) *Dataset {
		relabelled := *part
		relabelled.schema.Classes = classes
		relabelled.labels = make([]int32, part.rows)
		for i := range relabelled.labels {
			relabelled.labels[i] = int32(classOf(part, i))
		}
		return &relabelled
	})
}

// Reweighted is Relabelled for the rows' weights, which must be finite and not negative.
func (l *Large) Reweighted(weightOf func(part *Dataset, i int) float64) *Large {
	return l.changed(func(part *Dataset) *Dataset {
		reweighted := *part
		reweighted.numbers.Weights = make([]float64, part.rows)
		for i := range reweighted.numbers.Weights {
			reweighted.numbers.Weights[i] = weightOf(part, i)
		}
		return &reweighted
	})
}

func (d *Dataset) withoutWeights() *Dataset {
	plain := *d
	plain.numbers.Weights = nil
	return &plain
}

// changed returns the same rows with a change made to each part.
func (l *Large) changed(change func(part *Dataset) *Dataset) *Large {
	other := l.borrow()
	other.outline = change(l.outline)
	if whole := l.Whole(); whole != nil {
		other.share.held = []*Dataset{change(whole)}
	} else {
		other.view = &view{l, change}
	}
	return other
}

// view changes the parts of other rows as they are handed out.
type view struct {
	source *Large
	change func(part *Dataset) *Dataset
}

func (v *view) parts() iter.Seq2[*Dataset, error] {
	return func(yield func(*Dataset, error) bool) {
		for part, err := range v.source.Parts() {
			if err == nil {
				part = v.change(part)
			}
			if !yield(part, err) {
				return
			}
		}
	}
}
