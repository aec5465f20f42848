package smnn

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/internal/exact"
)

// mostMisses is plenty for any coverage up to 0.999.
const mostMisses = 2000

// intervals is a conformal interval round a predicted number (Lei and others, 2018).
// Its half width is one of Misses times the row's Spread plus Floor.
type intervals struct {
	Floor float64 `json:"floor"`
	// Misses holds the errors of held-out rows, each over its Spread plus Floor, in ascending order.
	Misses []float64 `json:"misses"`
}

func newIntervals(targets []float64, held []Prediction) *intervals {
	var size exact.Sum
	for i, p := range held {
		size.Add(math.Abs(targets[i] - p.Value))
	}
	in := &intervals{Floor: cmp.Or(size.Mean(), math.SmallestNonzeroFloat32)}
	var misses []float64
	for i, p := range held {
		misses = append(misses, math.Abs(targets[i]-p.Value)/(p.Spread+in.Floor))
	}
	slices.Sort(misses)
	kept := min(len(misses), mostMisses)
	for k := range kept {
		in.Misses = append(in.Misses, misses[((k+1)*len(misses)-1)/kept])
	}
	return in
}

// factor is the least that holds a share of new rows. Past the largest miss, too few
// rows were held to tell, and the misses are taken to thin out as an exponential tail does.
func (in *intervals) factor(coverage float64) float64 {
	count := float64(len(in.Misses))
	rank := int(math.Ceil(coverage * (count + 1)))
	if rank <= len(in.Misses) {
		return in.Misses[max(rank, 1)-1]
	}
	return slices.Max(in.Misses) * exact.Log(1/(1-coverage)) / exact.Log(count+1)
}

func (m *Model) addInterval(p *Prediction) {
	in := m.description.Intervals
	if in == nil {
		return
	}
	half := float64(in.factor(cmp.Or(m.decision.Coverage, DefaultCoverage)) * (p.Spread + in.Floor))
	p.Low = p.Value - half
	p.High = p.Value + half
}

// spreadOf is how far the targets of a face's vertices lie from a value, as a root mean square by their coordinates.
func spreadOf(face cloud.Face, targets []float64, value float64) float64 {
	square := 0.0
	for k, vertex := range face.Vertices {
		gap := targets[vertex] - value
		square += float64(face.Values[k] * float64(gap*gap))
	}
	return math.Sqrt(square)
}
