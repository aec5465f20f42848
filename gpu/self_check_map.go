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
const (
	trialRows, trialGroups  = 37, 3
	trialHeight, trialWidth = 5, 7
	trialUnits              = trialHeight * trialWidth
)

// trialMap is a map that trains for three epochs, one with each form of operator.
type trialMap struct {
	spec   backend.MapSpec
	start  []float32
	epochs []trialEpoch
}

type trialEpoch struct {
	scope    backend.Scope
	operator backend.Operator
}

func newTrialMap(f form, columns int) trialMap {
	random := rand.New(rand.NewPCG(2, uint64(columns)))
	m := trialMap{
		spec: backend.MapSpec{
			Rows: trialRows, Columns: columns, Units: trialUnits, Groups: trialGroups,
			// Floats fill both limbs.
			FixedPoint: backend.FixedPoint{Scales: slices.Repeat([]float64{1 << 4}, columns), Limbs: 2, Bits: 12},
		},
		epochs: trialEpochs(random),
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
	for unit := range int32(trialUnits) {
		// The last group has no units, as unlabelled rows have none.
		m.spec.UnitGroups = append(m.spec.UnitGroups, unit%(trialGroups-1))
	}
	for range trialUnits * columns {
		m.start = append(m.start, 128*random.Float32()-64)
	}
	// Equal prototypes tie, which leaves their rows crowded with candidates.
	for unit := 2; unit < trialUnits; unit += 2 {
		copy(m.start[unit*columns:], m.start[:columns])
	}
	return m
}

func trialEpochs(random *rand.Rand) []trialEpoch {
	weights := func(count int) []float64 {
		values := make([]float64, count)
		for i := range values {
			values[i] = random.Float64()
		}
		return values
	}
	stencil := &backend.Stencil{Extent: [3]int32{1, trialHeight, trialWidth}, Weights: weights(trialUnits)}
	for unit := range int32(trialUnits) {
		stencil.Positions = append(stencil.Positions, [3]int32{0, unit / trialWidth, unit % trialWidth})
	}
	axes := [][]float64{weights(trialHeight), weights(trialWidth)}
	return []trialEpoch{
		{backend.AllUnits, backend.Operator{}},
		{backend.OwnGroup, backend.Operator{Axes: axes, GroupWeights: weights(trialGroups * trialUnits)}},
		{backend.AllUnits, backend.Operator{Stencil: stencil}},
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
	for _, epoch := range m.epochs {
		if err := checkSums(session, epoch.scope, check); err != nil {
			return err
		}
		if err := m.checkUpdate(session, epoch.operator, check); err != nil {
			return err
		}
	}
	return nil
}

// checkBatch asks for all that a search can give, on rows that are out of order.
func checkBatch(session backend.MapSession, check checker) error {
	rows := []int{trialRows - 1, 0, 7, 7, 20, 3, 11, 29, 16}
	search := backend.Search{
		Rows: rows, Scope: backend.OtherGroups,
		Winners: make([]int32, len(rows)), RunnersUp: make([]int32, len(rows)), Distances: make([]float64, len(rows)),
	}
	if err := session.Assign(context.Background(), search); err != nil {
		return err
	}
	return check("winners", slices.Concat(widen(search.Winners), widen(search.RunnersUp), search.Distances))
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
