package stm

import (
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

func (f *fitting) setUpLVQ(ctx context.Context) (err error) {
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
	members := f.members()
	if f.Units < len(members) {
		return nil, fmt.Errorf("%d units are too few for %d classes: ask for %d or more", f.Units, len(members), len(members))
	}
	var unitClasses []int32
	for round := 0; len(unitClasses) < f.Units; round++ {
		dealt := len(unitClasses)
		for class, own := range members {
			if round < len(own) && len(unitClasses) < f.Units {
				unitClasses = append(unitClasses, int32(class))
			}
		}
		if dealt == len(unitClasses) {
			return nil, f.rows.Data.Errorf(-1, "there are %d labelled rows for %d units: ask for %d units or fewer", dealt, f.Units, dealt)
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
	classes := f.rows.Data.Classes()
	unitClasses := make([]int32, f.Units)
	if slices.ContainsFunc(countTo(f.Units), func(unit int) bool { return f.Prototypes.Label(unit) == "" }) {
		if unitClasses, err = f.majoritiesOf(ctx, prototypes); err != nil {
			return nil, err
		}
	}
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
	return unitClasses, f.labelByNearest(ctx, unitClasses, prototypes)
}

// majoritiesOf searches on the host, since a session needs its units' classes to open.
func (f *fitting) majoritiesOf(ctx context.Context, prototypes []float32) ([]int32, error) {
	const taskRows = 256
	table := f.rows.InMemory()
	winners := make([]int, table.Len())
	err := parallel.Blocks(ctx, table.Threads, table.Len(), taskRows, func(_, first, end int) {
		scratch := make([]float32, table.Width())
		ruler := table.NewRuler()
		for i := first; i < end; i++ {
			ruler.From(table.Row(scratch, i))
			winners[i], _ = ruler.Nearest(prototypes, nil)
		}
	})
	votes := make(rows.Votes, f.Units)
	for i, winner := range winners {
		votes.Add(winner, int32(f.rows.Data.Class(i)), 1)
	}
	return votes.Majorities(), err
}

// members returns the indices of each class's rows, which must all be in memory.
func (f *fitting) members() [][]int {
	members := make([][]int, len(f.rows.Data.Classes()))
	for i := range f.rows.Len() {
		if class := f.rows.Data.Class(i); class >= 0 {
			members[class] = append(members[class], i)
		}
	}
	return members
}

// refine gives a model a copy of its prototypes after GLVQ. They classify
// better, and look ragged as pictures, which is why both sets are kept.
func (f *fitting) refine(ctx context.Context, m *Model) (err error) {
	// A session's units keep the classes that it was opened with, and these are new.
	if err := f.closeSession(); err != nil {
		return err
	}
	f.unitClasses = m.labels
	f.session, err = f.rows.Open(ctx, backend.MapSpec{Units: f.Units, UnitGroups: m.labels, Passes: f.Refine, HostSteps: true})
	if err != nil {
		return err
	}
	t := f.newTraining(glvqOperator(m.labels), f.Refine)
	t.rate = glvqRate
	t.batchSize = lvqBatchSize
	t.random = exact.NewRandom(f.Seed, "refine")
	t.progress = f.Progress
	if f.Current.prototypes == nil {
		f.Current.prototypes = m.prototypes
	}
	run, err := f.finishRun(ctx, t)
	if err != nil {
		return err
	}
	census, err := f.session.Census(ctx, false)
	if err != nil {
		return err
	}
	m.refined = run.prototypes
	f.votes = census.Votes
	if labels := f.corrected(m.labels, m.refined); !slices.Equal(labels, m.labels) {
		m.refinedLabels = labels
		m.description.Relabelled = true
	}
	return nil
}
