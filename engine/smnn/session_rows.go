package smnn

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
)

// sessionRows lays out the rows of a fit's session: the batches, then those that
// train without each fold, and last the held rows, which are only answered.
type sessionRows struct {
	*training
	// without holds each point's coordinates without its own vertex.
	without    *located
	teachesOwn teaching
	folds      folds
	// foldEpochs train the weights without each fold.
	foldEpochs int

	spec backend.SimplicialSpec
	// batches are those of all the rows.
	batches []int
	tries   []foldTry
}

// foldTry is one fold's part of a session.
type foldTry struct {
	batches []int
	held    []member
	// firstHeld is the row of the spec that answers for held[0].
	firstHeld int
}

// member is a row's point, and its index among that point's rows.
type member struct{ point, index int }

func newSessionRows(t *training, without *located, teachesOwn teaching, f folds) *sessionRows {
	s := &sessionRows{training: t, without: without, teachesOwn: teachesOwn, folds: f, tries: make([]foldTry, f.count)}
	s.spec.Coordinates = newCoordinates(t.rows.data.Len(), len(without.Values)+t.rows.data.Len())
	s.spec.Passes = max(0, t.Epochs-len(t.model.description.History.Errors))
	if t.model.Regresses() {
		s.spec.Loss = backend.SquaredError
	}
	// Where each of many rows is a vertex, the starting weights answer nearly as the
	// trained ones do, and have seen no row but their own.
	if t.Method != Local || t.support != t.rows || t.rows.size() < largeTable || t.model.Regresses() {
		s.foldEpochs = max(0, t.Epochs)
	}
	shuffled := s.shuffled()
	if t.Epochs != NoEpochs {
		s.spec.BatchStarts = []int{0}
		s.batches = s.addBatches(shuffled)
	}
	if s.foldEpochs > 0 {
		for fold := range s.tries {
			others := slices.DeleteFunc(slices.Clone(shuffled), func(m member) bool { return f.of[s.rowOf(m)] == fold })
			s.tries[fold].batches = s.addBatches(others)
		}
	}
	for _, m := range shuffled {
		if fold := f.of[s.rowOf(m)]; fold < f.count {
			s.tries[fold].held = append(s.tries[fold].held, m)
		}
	}
	for fold := range s.tries {
		s.tries[fold].firstHeld = s.spec.Coordinates.Rows()
		for _, m := range s.tries[fold].held {
			s.add(m, s.heldFace(m))
		}
	}
	return s
}

func (s *sessionRows) rowOf(m member) int { return s.rows.members[m.point][m.index] }

func (s *sessionRows) shuffled() []member {
	all := make([]member, 0, s.rows.data.Len())
	for p, members := range s.rows.members {
		for index := range members {
			all = append(all, member{p, index})
		}
	}
	shuffled := make([]member, len(all))
	for at, k := range exact.NewRandom(s.Seed, "batches").Sample(len(all), len(all)) {
		shuffled[at] = all[k]
	}
	return shuffled
}

func (s *sessionRows) add(m member, face cloud.Face) {
	data, i := s.rows.data, s.rowOf(m)
	appendFace(&s.spec.Coordinates, face)
	if s.model.Regresses() {
		s.spec.Targets = append(s.spec.Targets, data.TargetValues()[i])
	} else {
		s.spec.Labels = append(s.spec.Labels, int32(data.Class(i)))
	}
	if data.RowWeights() != nil {
		s.spec.RowWeights = append(s.spec.RowWeights, data.RowWeights()[i])
	}
}

// addBatches cuts some rows into batches, and returns their numbers.
func (s *sessionRows) addBatches(rows []member) (batches []int) {
	lots := exact.NewRandom(s.Seed, "lots")
	for batch := range slices.Chunk(rows, s.BatchSize) {
		for _, m := range batch {
			// A point's rows are in order of class, so their lots start at a random number.
			if vertex := s.own[m.point]; s.teachesOwn(vertex, drawLot(lots, m.point)+m.index) {
				s.add(m, ownFace(vertex))
			} else {
				s.add(m, s.without.face(m.point))
			}
		}
		batches = append(batches, len(s.spec.BatchStarts)-1)
		s.spec.BatchStarts = append(s.spec.BatchStarts, s.spec.Coordinates.Rows())
	}
	return batches
}

// heldFace is a row's own vertex if that stays without its fold.
func (s *sessionRows) heldFace(m member) cloud.Face {
	vertex := s.own[m.point]
	if vertex >= 0 && (s.folds.parts[m.point] || s.leaving.isSole(vertex)) || s.model.Vertices() == 1 {
		return ownFace(max(vertex, 0))
	}
	return s.without.face(m.point)
}

// score trains again from the start without each fold, and answers for its rows.
func (s *sessionRows) score(ctx context.Context, session backend.SimplicialSession, start []float64) error {
	m := s.model
	var answers heldAnswers
	logits := vector.NewRows(s.spec.Coordinates.Rows(), m.outputs())
	for fold, try := range s.tries {
		err := session.SetWeights(s.startWithout(fold, start))
		for epoch := 0; epoch < s.foldEpochs && err == nil; epoch++ {
			_, err = session.Step(ctx, try.batches, s.Rate.At(epoch, s.Epochs))
			s.reportStep(stepScoring, fold*s.foldEpochs+epoch+1, len(s.tries)*s.foldEpochs)
		}
		if err != nil {
			return err
		}
		if err := session.Predict(ctx, logits.Values); err != nil {
			return err
		}
		for at, held := range try.held {
			own := slices.Clone(logits.At(try.firstHeld + at))
			answers.add(s.rowOf(held), m.prediction(own, s.heldFace(held), s.without.Remoteness[held.point]))
		}
	}
	return answers.settle(m, s.rows.data)
}

// startWithout takes a fold's answers out of the starting weights. A vertex that has
// no other row keeps its own unless its neighbours train on it, and so could pass it on.
func (s *sessionRows) startWithout(fold int, start []float64) []float64 {
	m, data := s.model, s.rows.data
	weights := vector.Rows{Values: slices.Clone(start), Width: m.outputs()}
	blank := make([]float64, m.outputs())
	if m.Regresses() {
		blank = weights.Mean()
	}
	passesOn := s.Method == Local && s.foldEpochs > 0
	done := map[int]bool{}
	for _, held := range s.tries[fold].held {
		vertex := s.own[held.point]
		if vertex < 0 || done[held.point] {
			continue
		}
		done[held.point] = true
		own := weights.At(int(vertex))
		others := slices.DeleteFunc(slices.Clone(s.rows.members[held.point]), func(i int) bool { return s.folds.of[i] == fold })
		switch {
		case len(others) > 0 && m.Regresses():
			meanAnswer(own, data, others, nil)
		case len(others) > 0:
			factor := vector.Sum(own)
			meanAnswer(own, data, others, nil)
			vector.Scale(own, factor)
		case passesOn && !s.leaving.isSole(vertex):
			copy(own, blank)
		}
	}
	return weights.Values
}
