package dataset

import "iter"

// Relabelled returns the same rows under other classes, some of which may have no
// rows. classOf gives an index in classes, or -1, for row i of a part of l. The
// result shares l's rows, and needs no closing.
func (l *Large) Relabelled(classes []string, classOf func(part *Dataset, i int) int) *Large {
	r := &relabelling{source: l, classes: classes, classOf: classOf}
	relabelled := l.borrow()
	relabelled.outline = r.apply(l.outline)
	if whole := l.Whole(); whole != nil {
		relabelled.share.held = []*Dataset{r.apply(whole)}
	} else {
		relabelled.relabelling = r
	}
	return relabelled
}

// relabelling changes the labels of parts as they are handed out.
type relabelling struct {
	source  *Large
	classes []string
	classOf func(part *Dataset, i int) int
}

func (r *relabelling) apply(part *Dataset) *Dataset {
	relabelled := *part
	relabelled.schema.Classes = r.classes
	relabelled.labels = make([]int32, part.rows)
	for i := range relabelled.labels {
		relabelled.labels[i] = int32(r.classOf(part, i))
	}
	return &relabelled
}

func (r *relabelling) parts() iter.Seq2[*Dataset, error] {
	return func(yield func(*Dataset, error) bool) {
		for part, err := range r.source.Parts() {
			if err == nil {
				part = r.apply(part)
			}
			if !yield(part, err) {
				return
			}
		}
	}
}
