package stm

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/cluster"
	"github.com/topolearn/topolearn/engine/internal/jsonnumber"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/weights"
)

// silhouetteRows returns the most rows whose silhouette is exact, since it
// measures every pair of them. Rows of over about 50 features get fewer.
func silhouetteRows(width int) int {
	const fewest, most, valuesRead, overhead = 30, 5000, 1 << 31, 32
	return min(most, max(fewest, int(math.Sqrt(valuesRead/float64(width+overhead)))))
}

// silhouetteSample has room for one row more, which shows that it is only a sample.
func (m *Model) silhouetteSample() rows.Reservoir {
	return rows.Reservoir{Size: silhouetteRows(m.space.Width()) + 1}
}

// segmentTally gathers, part by part, what the silhouette and the agreement with the labels need.
type segmentTally struct {
	model    *Model
	groupOf  []int
	device   rows.Device
	sample   rows.Reservoir
	crossing rows.Crossing
}

func (m *Model) newSegmentTally(device rows.Device) *segmentTally {
	return &segmentTally{model: m, groupOf: m.groupOfUnits(), device: device, sample: m.silhouetteSample()}
}

func (t *segmentTally) add(a *assignment) {
	t.sample.Add(a.data, a.table, a.Search, a.skipped)
	if a.data.Classes() == nil || !t.model.Clusters() {
		return
	}
	for _, i := range a.counted() {
		if a.data.Class(i) >= 0 {
			t.crossing.Add(rows.GroupLabel{Group: t.groupOf[a.Winners[i]], Label: a.data.Label(i)}, weights.Of(a.data, i))
		}
	}
}

// score fills in the Silhouette and the SegmentAgreement.
func (t *segmentTally) score(ctx context.Context, ranks dataset.Ranks, scores *Scores) error {
	if err := cmp.Or(t.sample.Pool(ctx, ranks), t.crossing.Pool(ctx, ranks)); err != nil {
		return err
	}
	var groups []int
	for _, row := range t.sample.Rows {
		groups = append(groups, t.groupOf[row.Winner])
	}
	silhouettes, err := pointsOf(t.sample, t.device).Silhouettes(ctx, t.model.metric(true), t.sample.Size-1, groups)
	scores.Silhouette = jsonnumber.Of(silhouettes[0])
	if t.crossing.Cells != nil {
		scores.SegmentAgreement = jsonnumber.Of(t.agreement())
	}
	return err
}

func (t *segmentTally) agreement() float64 {
	order := func(a, b rows.GroupLabel) int { return cmp.Or(cmp.Compare(a.Label, b.Label), a.Group-b.Group) }
	var cells []cluster.Cell
	classes := map[string]int{}
	for _, at := range slices.SortedFunc(maps.Keys(t.crossing.Cells), order) {
		if _, seen := classes[at.Label]; !seen {
			classes[at.Label] = len(classes)
		}
		cell := t.crossing.Cells[at]
		cells = append(cells, cluster.Cell{A: at.Group, B: classes[at.Label], Weight: cell.Weight.Total(), Selves: cell.Selves.Total()})
	}
	return cluster.Agreement(cells)
}

func pointsOf(sample rows.Reservoir, device rows.Device) cluster.Points {
	points := cluster.Points{Device: device}
	for _, row := range sample.Rows {
		points.Vectors = append(points.Vectors, row.Point)
		points.Weights = append(points.Weights, row.Weight)
	}
	return points
}
