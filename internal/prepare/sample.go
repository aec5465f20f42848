package prepare

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

// sampleRows is the most rows that quartiles and principal axes are found from.
// Neither comes of sums that parts and ranks could add in any order.
const sampleRows = 65536

// sample returns the rows of smallest hash, in their own order.
func (o Options) sample(ctx context.Context, data *dataset.Large, purpose string) (*dataset.Dataset, error) {
	if data.Len() > sampleRows {
		o.noticef("%s is fitted on a sample of %d of the %d rows", purpose, sampleRows, data.Len())
	} else if whole := data.Whole(); whole != nil {
		return whole, nil
	}
	numbers := exact.NewRandom(o.Seed, "preparation").Sample(data.Len(), sampleRows)
	slices.Sort(numbers)
	return data.Fetch(ctx, numbers)
}
