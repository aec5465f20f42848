//go:build gpu && cgo

package gpu

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// chooseScreens keeps each screen of a search that passes its self-check.
func (c *card) chooseScreens(search string) error {
	if search == plainSearch {
		return nil
	}
	chosen := tiles[0]
	for _, t := range tiles {
		if t.String() == search {
			chosen, c.alwaysScreens = t, true
		}
	}
	c.tiles = map[form]tile{}
	for _, f := range []form{bytesForm, halvesForm} {
		c.tiles[f] = chosen
		fault, err := c.checkScreen(newKnownProblem(f, chosen))
		if err != nil {
			return fmt.Errorf("cuda:%d failed its self-check on %s: %w", c.number, screenKernel(f, chosen), err)
		}
		if fault != "" {
			delete(c.tiles, f)
			c.notice(fmt.Sprintf("on cuda:%d, %s; the slower plain kernel takes its place, and models are unaffected", c.number, fault))
		}
	}
	return nil
}

// knownProblem has values that pack without rounding, so a screen's scores must
// be right to within the error that it assumes of tensor cores. The products all
// have one sign, so that truncations add up.
type knownProblem struct {
	spec             backend.MapSpec
	rows, prototypes []float32
	// Each row lies near its winner, and far from the other units.
	winners []int32
}

func newKnownProblem(f form, t tile) knownProblem {
	// Enough to fill every stage, and to pass the edge of a slice and of a tile.
	columns, units := (4*sliceBytes+pieceBytes)/f.valueBytes, t.lines/f.linesPerUnit+9
	levels, step := 1<<11, float32(1)
	if f == bytesForm {
		levels, step = 255<<7, 1.0/128
	}
	random := rand.New(rand.NewPCG(1, 1))
	p := knownProblem{prototypes: make([]float32, units*columns)}
	for i := range p.prototypes {
		p.prototypes[i] = step * float32(random.IntN(levels))
	}
	chunk := backend.Chunk{Rows: t.rows}
	for row := range t.rows {
		winner := (units - 1 + 4*row) % units
		p.winners = append(p.winners, int32(winner))
		for _, value := range p.prototypes[winner*columns:][:columns] {
			near := int(value) ^ random.IntN(8)
			p.rows, chunk.Bytes = append(p.rows, float32(near)), append(chunk.Bytes, uint8(near))
		}
	}
	chunk.Floats = p.rows
	p.spec = backend.MapSpec{Source: backend.Resident{All: chunk}, Rows: t.rows, Columns: columns, Units: units, Groups: 1}
	if f == bytesForm {
		p.spec.ByteOffsets = make([]float32, columns)
	}
	return p
}

// checkScreen describes what a screen got wrong, if anything. It runs no later
// kernel, which a wrong candidate could send out of bounds.
func (c *card) checkScreen(p knownProblem) (fault string, err error) {
	s := c.newMapSession(&sharedSource{spec: p.spec}, 0, p.spec.Rows)
	if s.screen, err = s.newScreen(); err == nil {
		err = s.load(context.Background())
	}
	if err != nil {
		return "", abandon(s, err)
	}
	q := s.queue
	candidates := make([]int32, s.rows*unitLanes)
	estimates := make([][2]float64, s.rows)
	s.prototypes.Write(q, 0, p.prototypes)
	s.search.candidates.Fill(q, len(candidates), minusOne)
	s.screen.estimates.Resize(q, s.rows)
	s.screen.packPrototypes()
	s.screen.run(launch{end: s.rows, onCard: &s.chunks[0]}, false)
	s.search.candidates.Read(q, candidates)
	s.screen.estimates.Read(q, estimates)
	if err := q.Wait(); err != nil {
		return "", abandon(s, err)
	}

	columns, scale := p.spec.Columns, s.screen.scale
	for row, winner := range p.winners {
		found := slices.DeleteFunc(candidates[row*unitLanes:][:unitLanes], func(unit int32) bool { return unit == -1 })
		want := exact.Distance(p.rows[row*columns:][:columns], p.prototypes[int(winner)*columns:]) * scale * scale
		if got, doubt := estimates[row][0], estimates[row][1]; !slices.Equal(found, []int32{winner}) || !(math.Abs(got-want) <= doubt) {
			fault = fmt.Sprintf("%s failed its self-check (units %v at %.7g, not %d at %.7g)", s.screen.kernel(), found, got, winner, want)
			break
		}
	}
	return fault, s.Close()
}
