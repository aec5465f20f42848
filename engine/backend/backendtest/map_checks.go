package backendtest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

var scopes = []backend.Scope{backend.AllUnits, backend.OwnGroup, backend.OtherGroups}

func openMap(t *testing.T, device backend.Backend, c mapCase) backend.MapSession {
	t.Helper()
	session, err := device.OpenMap(t.Context(), c.spec())
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	must(t, session.SetPrototypes(c.prototypes))
	return session
}

func (c mapCase) everyRow() []int {
	rows := make([]int, c.rows)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func checkAssign(t *testing.T, device backend.Backend, c mapCase) {
	session, r := openMap(t, device, c), c.random()
	for _, scope := range scopes {
		for _, batch := range [][]int{nil, generate(c.rows/3+1, func() int { return r.IntN(c.rows) })} {
			rows := batch
			if rows == nil {
				rows = c.everyRow()
			}
			want, n := c.assign(c.prototypes, rows, scope), len(rows)
			what := fmt.Sprintf("scope %d, %d rows: ", scope, n)

			alone := backend.Search{Rows: batch, Scope: scope, Winners: make([]int32, n)}
			must(t, session.Assign(t.Context(), alone))
			same(t, what+"winners alone", alone.Winners, want.Winners)

			full := backend.Search{
				Rows: batch, Scope: scope,
				Winners: make([]int32, n), RunnersUp: make([]int32, n), Distances: make([]float64, n),
			}
			must(t, session.Assign(t.Context(), full))
			same(t, what+"winners", full.Winners, want.Winners)
			same(t, what+"runners-up", full.RunnersUp, want.RunnersUp)
			same(t, what+"distances", full.Distances, want.Distances)
		}
	}
}

// checkEpochs runs an epoch of each operator in one session, so that sums
// which are carried from epoch to epoch are checked too.
func checkEpochs(t *testing.T, device backend.Backend, c mapCase) {
	session, fixed := openMap(t, device, c), c.spec().FixedPoint
	prototypes, previous := c.prototypes, []int32(nil)
	for epoch, operator := range c.operators() {
		what, scope := fmt.Sprintf("epoch %d: ", epoch), scopes[epoch/2%len(scopes)]
		winners := c.assign(prototypes, c.everyRow(), scope).Winners
		wantMoved := 0
		for i := range winners {
			if previous == nil || previous[i] != winners[i] {
				wantMoved++
			}
		}
		moved, err := session.Accumulate(t.Context(), scope)
		must(t, err)
		same(t, what+"moved", []int{moved}, []int{wantMoved})

		// Assign must leave the sums, and the winners behind them, alone.
		must(t, session.Assign(t.Context(), backend.Search{Scope: backend.OtherGroups, Winners: make([]int32, c.rows)}))
		sums, err := session.Sums()
		must(t, err)
		wantSums := c.sums(fixed, winners)
		same(t, what+"cells", sums.Cells, wantSums.Cells)
		same(t, what+"counts", sums.Counts, wantSums.Counts)
		same(t, what+"totals", sums.Totals, wantSums.Totals)

		step, err := session.Update(t.Context(), operator)
		must(t, err)
		got := make([]float32, len(prototypes))
		must(t, session.Prototypes(got))
		want, wantStep := c.update(fixed, wantSums, operator, prototypes)
		agree(t, what+"prototypes", got, want, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) })
		same(t, what+"weights", step.Weights, wantStep.Weights)
		same(t, what+"shifts", step.Shifts, wantStep.Shifts)
		checkWeightedMeans(t, c, operator, winners, got)
		prototypes, previous = got, winners
	}
}

// checkWholeEpochs runs an epoch as one step twice over, with other weights the
// second time, and then has the session's own steps go on from it.
func checkWholeEpochs(t *testing.T, device backend.Backend, c mapCase) {
	session, fixed := openMap(t, device, c), c.spec().FixedPoint
	prototypes := c.prototypes
	rows := []int{c.rows - 1, 0, c.rows / 2}
	operator := c.operators()[0]
	var winners []int32
	for range 2 {
		search := backend.Search{Rows: rows, Winners: make([]int32, len(rows)), Distances: make([]float64, len(rows))}
		epoch := backend.Epoch{Scope: backend.OwnGroup, Operator: operator, Search: &search, Prototypes: make([]float32, len(prototypes))}
		step, err := epoch.Run(t.Context(), session)
		must(t, err)

		winners = c.assign(prototypes, c.everyRow(), epoch.Scope).Winners
		want, wantStep := c.update(fixed, c.sums(fixed, winners), operator, prototypes)
		same(t, "prototypes", epoch.Prototypes, want)
		same(t, "weights", step.Weights, wantStep.Weights)
		same(t, "shifts", step.Shifts, wantStep.Shifts)
		wantSearch := c.assign(want, rows, backend.AllUnits)
		same(t, "winners", search.Winners, wantSearch.Winners)
		same(t, "distances", search.Distances, wantSearch.Distances)

		prototypes = want
		slices.Reverse(operator.Axes[0])
		slices.Reverse(operator.GroupWeights)
	}
	sums, err := session.Sums()
	must(t, err)
	same(t, "totals", sums.Totals, c.sums(fixed, winners).Totals)
}

// checkLittleMemory sums twice with no room for the rows' winners. A session
// that shares its sums must update from given ones, and then go back to its own.
func checkLittleMemory(t *testing.T, device backend.Backend, c mapCase) {
	spec := c.spec()
	spec.HostMemory = 1
	session, err := device.OpenMap(t.Context(), spec)
	must(t, err)
	defer func() { must(t, session.Close()) }()
	for _, scope := range scopes[:2] {
		must(t, session.SetPrototypes(c.prototypes))
		_, err := session.Accumulate(t.Context(), scope)
		must(t, err)
		sums, err := session.Sums()
		must(t, err)
		same(t, "totals", sums.Totals, c.sums(spec.FixedPoint, c.assign(c.prototypes, c.everyRow(), scope).Winners).Totals)

		if sharer, ok := session.(backend.SumSharer); ok {
			checkSharedSums(t, sharer, c, sums)
		}
	}
}

// checkSharedSums borrows a session's own sums, and then updates from others.
func checkSharedSums(t *testing.T, session backend.SumSharer, c mapCase, own backend.Sums) {
	lent, totals := session.LendSums()
	same(t, "lent cells", lent.Cells, own.Cells)
	same(t, "lent counts", lent.Counts, own.Counts)
	same(t, "lent totals", slices.Concat(totals...), own.Totals)

	fixed := c.spec().FixedPoint
	given := c.sums(fixed, make([]int32, c.rows))
	session.FillSums(backend.Sums{Cells: given.Cells, Counts: given.Counts}, func(i int, totals []int64) {
		copy(totals, given.Totals[i*len(totals):])
	})
	_, err := session.Update(t.Context(), backend.Operator{})
	got := make([]float32, len(c.prototypes))
	must(t, errors.Join(err, session.Prototypes(got)))
	want, _ := c.update(fixed, given, backend.Operator{}, c.prototypes)
	same(t, "prototypes from given sums", got, want)
}

// checkWeightedMeans holds prototypes to the paper's Σh·x / Σh over the rows,
// which shares neither the integer sums nor the order of the blur.
func checkWeightedMeans(t *testing.T, c mapCase, operator backend.Operator, winners []int32, prototypes []float32) {
	t.Helper()
	for unit := range c.units() {
		weights := make([]float64, c.columns)
		total := make([]float64, c.columns)
		size := make([]float64, c.columns)
		for i, winner := range winners {
			h := c.operatorValue(operator, int(c.rowGroups[i]), int(winner), unit) * float64(c.weight(i))
			for j, value := range c.row(i) {
				if !c.lacks(i, j) {
					weights[j] += h
				}
				total[j] += h * float64(value)
				size[j] += h * math.Abs(float64(value))
			}
		}
		for j, weight := range weights {
			got, want := float64(prototypes[unit*c.columns+j]), total[j]/weight
			if weight >= backend.LeastWeight && !(math.Abs(got-want) <= 1e-6*size[j]/weight) {
				t.Fatalf("unit %d, column %d = %v, but the weighted mean is %v", unit, j, got, want)
			}
		}
	}
}
