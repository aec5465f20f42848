package rows

import (
	"context"
	"math/bits"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/collective"
)

// ownSums returns this rank's cells and counts, and each cell's totals apart.
func (p *pooledSession) ownSums() (backend.Sums, [][]int64, error) {
	if host, ok := p.MapSession.(backend.SumSharer); ok {
		sums, totals := host.LendSums()
		return sums, totals, nil
	}
	sums, err := p.Sums()
	return backend.Sums{Cells: sums.Cells, Counts: sums.Counts}, slices.Collect(slices.Chunk(sums.Totals, p.planes*p.set.Width())), err
}

// poolSums gives the strip's session all the ranks' sums of its columns.
func (p *pooledSession) poolSums(ctx context.Context) error {
	own, totals, err := p.ownSums()
	if err != nil {
		return err
	}
	all, err := collective.Gather(ctx, p.set.ranks, own)
	if err != nil {
		return err
	}
	pooled := poolCounts(all)
	ranks := p.set.ranks.Size()
	packings := make([]packing, len(pooled.Cells))
	words := 0
	for at, count := range pooled.Counts {
		packings[at] = newPacking(words, p.width, p.set.fixed.Bits, count)
		words += p.planes * packings[at].words
	}
	if words > cap(p.received) {
		// More cells have rows as the map unfolds.
		p.sent, p.received = make([]int64, ranks*words*3/2), make([]int64, words*3/2)
	}
	p.sent, p.received = p.sent[:ranks*words], p.received[:words]
	for at, cell := range pooled.Cells {
		k, here := slices.BinarySearch(own.Cells, cell)
		for plane := range p.planes {
			var row []int64
			if here {
				row = totals[k][plane*p.set.Width():][:p.set.Width()]
			}
			for rank := range ranks {
				packings[at].pack(p.sent[rank*words:], plane, stripOf(row, rank, p.width))
			}
		}
	}
	if err := p.set.ranks.Sum(ctx, p.received, p.sent); err != nil {
		return err
	}
	p.strip.FillSums(pooled, func(at int, totals []int64) {
		for plane := range p.planes {
			packings[at].unpack(totals[plane*p.width:][:p.width], p.received, plane)
		}
	})
	return nil
}

// poolCounts returns the cells that have rows on any rank, with their counts.
func poolCounts(all []backend.Sums) (pooled backend.Sums) {
	for _, sums := range all {
		pooled.Cells = append(pooled.Cells, sums.Cells...)
	}
	slices.Sort(pooled.Cells)
	pooled.Cells = slices.Compact(pooled.Cells)
	pooled.Counts = make([]int64, len(pooled.Cells))
	for _, sums := range all {
		for k, cell := range sums.Cells {
			at, _ := slices.BinarySearch(pooled.Cells, cell)
			pooled.Counts[at] += sums.Counts[k]
		}
	}
	return pooled
}

// packing lays a cell's small totals side by side, as the signed digits of words
// in base 2^bits. Adding words then adds the totals, and fewer bytes travel.
type packing struct {
	// first is where the cell starts in a message, and words the length of each plane.
	first, words int
	bits         uint
}

// newPacking suits strips of totals over so many rows, of values up to 2^valueBits in size.
func newPacking(first, width, valueBits int, rows int64) packing {
	size := min(64, valueBits+bits.Len64(uint64(rows))+1)
	digits := 64 / size
	return packing{first, (width + digits - 1) / digits, uint(size)}
}

// pack writes a strip, padded with zeros, in a message.
func (p packing) pack(message []int64, plane int, strip []int64) {
	words := message[p.first+plane*p.words:][:p.words]
	lowest := copy(words, strip)
	clear(words[lowest:])
	strip = strip[lowest:]
	for power := int64(1) << p.bits; len(strip) > 0; power <<= p.bits {
		digits := strip[:min(len(strip), len(words))]
		for j, total := range digits {
			words[j] += total * power
		}
		strip = strip[len(digits):]
	}
}

// unpack fills a strip, and overwrites the words that it reads.
func (p packing) unpack(strip, message []int64, plane int) {
	words, spare := message[p.first+plane*p.words:][:p.words], (64-p.bits)&63
	for ; len(strip) > len(words); strip = strip[len(words):] {
		for j, word := range words {
			strip[j] = word << spare >> spare
			words[j] = (word - strip[j]) >> (p.bits & 63)
		}
	}
	copy(strip, words)
}
