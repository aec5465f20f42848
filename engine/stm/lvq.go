package stm

import (
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// settlingEpochs of k-means within each class complete an LVQ's start.
const settlingEpochs = 5

func (f *fitting) setUpLVQ(ctx context.Context) (err error) {
	f.rows.groupByClass()
	if f.Start == StartGiven {
		f.unitClasses, err = f.classesOfGivenUnits(ctx)
	} else {
		f.unitClasses, err = f.shareUnits()
	}
	f.operator = glvqOperator(f.unitClasses)
	if f.Rule == LVQ1 {
		f.operator = lvq1Operator(f.unitClasses)
	}
	return err
}

// shareUnits deals the units to the classes in turn, passing over a class that
// has no more rows than units while another has.
func (f *fitting) shareUnits() ([]int32, error) {
	members := f.rows.members()
	if f.Units < len(members) {
		return nil, fmt.Errorf("%d units are too few for %d classes: ask for %d or more", f.Units, len(members), len(members))
	}
	var unitClasses []int32
	for round := 0; len(unitClasses) < f.Units; round++ {
		dealt := len(unitClasses)
		for class, rows := range members {
			if round < len(rows) && len(unitClasses) < f.Units {
				unitClasses = append(unitClasses, int32(class))
			}
		}
		if dealt == len(unitClasses) {
			return nil, f.rows.data.Errorf(-1, "there are %d labelled rows for %d units: ask for %d units or fewer", dealt, f.Units, dealt)
		}
	}
	slices.Sort(unitClasses)
	return unitClasses, nil
}

// classesOfGivenUnits takes the start's own labels or, where it has none, the
// labels of the rows that each prototype wins.
func (f *fitting) classesOfGivenUnits(ctx context.Context) ([]int32, error) {
	prototypes, err := f.givenStart(ctx)
	if err != nil {
		return nil, err
	}
	assigned := newSearch(f.rows.Rows)
	if err := assign(ctx, f.Backend, f.rows.table, prototypes, assigned); err != nil {
		return nil, err
	}
	classes := f.rows.data.Classes()
	v := make(votes, f.Units)
	v.add(assigned.Winners, f.rows.classes, len(classes))
	unitClasses := v.majorities()
	for unit := range unitClasses {
		label := f.Prototypes.Label(unit)
		if label == "" {
			continue
		}
		unitClasses[unit] = int32(slices.Index(classes, label))
		if unitClasses[unit] < 0 {
			return nil, f.Prototypes.Errorf(unit, "no training row has the label %q: use one of %q", label, classes)
		}
	}
	labelByNearest(unitClasses, prototypes)
	return unitClasses, nil
}

func (f *fitting) settlingWithinClasses(session backend.MapSession) *training {
	own := make([]float64, (len(f.rows.data.Classes())+1)*f.Units)
	for unit, class := range f.unitClasses {
		own[int(class)*f.Units+unit] = 1
	}
	o := kMeansOperator().byClass(own, f.Units)
	o.scope = backend.OwnGroup
	return f.newTraining(session, o, settlingEpochs)
}

// refine gives a model a copy of its prototypes after GLVQ. They classify
// better, and look ragged as pictures, which is why both sets are kept.
func (f *fitting) refine(ctx context.Context, m *Model) error {
	f.rows.groupByClass()
	spec := f.rows.spec(f.Units, m.labels)
	spec.Passes = f.Refine
	spec.HostSteps = true
	return withSession(ctx, f.Backend, spec, func(session backend.MapSession) error {
		t := f.newTraining(session, glvqOperator(m.labels), f.Refine)
		t.unitClasses = m.labels
		t.rate = glvqRate
		t.batchSize = lvqBatchSize
		t.random, t.progress = exact.NewRandom(f.Seed, "refine"), f.Progress
		if f.Current.prototypes == nil {
			f.Current.prototypes = m.prototypes
		}
		run, err := f.finishRun(ctx, t)
		if err != nil {
			return err
		}
		m.refined = run.prototypes
		v := make(votes, f.Units)
		err = f.rows.eachAssigned(ctx, session, func(_ int, found backend.Search, classes []int32) {
			v.add(found.Winners, classes, len(f.rows.data.Classes()))
		})
		if labels := v.correct(m.labels, m.refined); !slices.Equal(labels, m.labels) {
			m.refinedLabels = labels
			m.description.Relabelled = true
		}
		return err
	})
}
