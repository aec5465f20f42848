// Package blocks keeps rows few where each swells in a model: a column of
// categories becomes a value for each, and an answer has one for each class.
package blocks

import (
	"iter"

	"github.com/topolearn/topolearn/engine/dataset"
)

const (
	// blockValues is those of a block, unless leastRows have more.
	blockValues = 1 << 20
	// leastRows repay laying a model out for a search.
	leastRows = 64
)

// Cut passes on some parts, each cut into blocks if a row of it grows to over twice
// its columns, or is sparse. A row grows to so many values.
func Cut(parts iter.Seq2[*dataset.Dataset, error], values int) iter.Seq2[*dataset.Dataset, error] {
	rows := max(leastRows, blockValues/values)
	return func(yield func(*dataset.Dataset, error) bool) {
		for part, err := range parts {
			if err != nil || part.Len() <= rows || values <= 2*len(part.Schema().Columns) && !part.IsSparse() {
				if !yield(part, err) {
					return
				}
				continue
			}
			for block := range part.Blocks(rows) {
				if !yield(block, nil) {
					return
				}
			}
		}
	}
}
