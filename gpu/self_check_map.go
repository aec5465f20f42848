//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// A trial's map has more units than lanes, and no size that fills a team or a warp.
const trialRows, trialGroups, trialWidth = 37, 3, 7

// trialMap is a map that trains for three epochs, one with each form of operator.
// The last is run whole, and the others step by step.
type trialMap struct {
	spec   backend.MapSpec
	start  []float32
	epochs []backend.Epoch
}

func newTrialMap(f form, columns, height int) trialMap {
	units := height * trialWidth
	random := rand.New(rand.NewPCG(2, uint64(columns)))
	m := trialMap{
		spec: backend.MapSpec{
			Rows: trialRows, Columns: columns, Units: units, Groups: trialGroups,
			// Floats fill both limbs.
			FixedPoint: backend.FixedPoint{Scales: slices.Repeat([]float64{1 << 4}, columns), Limbs: 2, Bits: 12},
		},
		epochs: trialEpochs(random, height),
	}
	rows := backend.Chunk{Rows: trialRows}
	for row := range int32(trialRows) {
		rows.Groups = append(rows.Groups, row%trialGroups)
	}
	for range trialRows * columns {
		if f == bytesForm {
			rows.Bytes = append(rows.Bytes, uint8(random.IntN(256)))
		} else {
			rows.Floats = append(rows.Floats, 256*random.Float32()-128)
		}
	}
	m.spec.Source = backend.Resident{All: rows}
	if f == bytesForm {
		for column := range columns {
			m.spec.ByteOffsets = append(m.spec.ByteOffsets, float32(120+column))
		}
	}
	for unit := range int32(units) {
		// The last group has no units, as unlabelled rows have none.
		m.spec.UnitGroups = append(m.spec.UnitGroups, unit%(trialGroups-1))
	}
	for range units * columns {
		m.start = append(m.start, 128*random.Float32()-64)
	}
	// Equal prototypes tie, which leaves their rows crowded with candidates.
	for unit := 2; unit < units; unit += 2 {
		copy(m.start[unit*columns:], m.start[:columns])
	}
	return m
}

func trialEpochs(random *rand.Rand, height int) []backend.Epoch {
	units := height * trialWidth
	weights := func(count int) []float64 {
		values := make([]float64, count)
		for i := range values {
			values[i] = random.Float64()
		}
		return values
	}
	stencil := &backend.Stencil{Extent: [3]int32{1, int32(height), trialWidth}, Weights: weights(units)}
	for unit := range int32(units) {
		stencil.Positions = append(stencil.Positions, [3]int32{0, unit / trialWidth, unit % trialWidth})
	}
	axes := [][]float64{weights(height), weights(trialWidth)}
	// The blur skips the units on which a group has no weight.
	groupWeights := weights(trialGroups * units)
	for cell := 0; cell < len(groupWeights); cell += 4 {
		groupWeights[cell] = 0
	}
	return []backend.Epoch{
		{},
		{Scope: backend.OwnGroup, Operator: backend.Operator{Axes: axes, GroupWeights: groupWeights}},
		{Operator: backend.Operator{Stencil: stencil, GroupWeights: groupWeights}},
	}
}

func (m trialMap) run(device backend.Backend, check checker) (err error) {
	session, err := device.OpenMap(context.Background(), m.spec)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, session.Close()) }()
	if err := session.SetPrototypes(m.start); err != nil {
		return err
	}
	if err := checkBatch(session, check); err != nil {
		return err
	}
	last := len(m.epochs) - 1
	for _, epoch := range m.epochs[:last] {
		if err := checkSums(session, epoch.Scope, check); err != nil {
			return err
		}
		if err := m.checkUpdate(session, epoch.Operator, check); err != nil {
			return err
		}
	}
	return m.checkWholeEpoch(session, m.epochs[last], check)
}

// trialSearch asks for all that a search can give, on rows that are out of order.
func trialSearch() backend.Search {
	rows := []int{trialRows - 1, 0, 7, 7, 20, 3, 11, 29, 16}
	return backend.Search{
		Rows: rows, Scope: backend.OtherGroups,
		Winners: make([]int32, len(rows)), RunnersUp: make([]int32, len(rows)), Distances: make([]float64, len(rows)),
	}
}

func resultsOf(search backend.Search) []float64 {
	return slices.Concat(widen(search.Winners), widen(search.RunnersUp), search.Distances)
}

func checkBatch(session backend.MapSession, check checker) error {
	search := trialSearch()
	if err := session.Assign(context.Background(), search); err != nil {
		return err
	}
	return check("winners", resultsOf(search))
}

func (m trialMap) checkWholeEpoch(session backend.MapSession, epoch backend.Epoch, check checker) error {
	epoch.Search = new(trialSearch())
	epoch.Prototypes = make([]float32, len(m.start))
	step, err := epoch.Run(context.Background(), session)
	if err != nil {
		return err
	}
	return check("results of a whole epoch", slices.Concat(widen(epoch.Prototypes), step.Weights, step.Shifts, resultsOf(*epoch.Search)))
}

func checkSums(session backend.MapSession, scope backend.Scope, check checker) error {
	moved, err := session.Accumulate(context.Background(), scope)
	if err != nil {
		return err
	}
	sums, err := session.Sums()
	if err != nil {
		return err
	}
	return check("sums", slices.Concat([]float64{float64(moved)}, widen(sums.Cells), widen(sums.Counts), widen(sums.Totals)))
}

func (m trialMap) checkUpdate(session backend.MapSession, operator backend.Operator, check checker) error {
	step, err := session.Update(context.Background(), operator)
	if err != nil {
		return err
	}
	prototypes := make([]float32, len(m.start))
	if err := session.Prototypes(prototypes); err != nil {
		return err
	}
	return check("updated prototypes", slices.Concat(widen(prototypes), step.Weights, step.Shifts))
}
