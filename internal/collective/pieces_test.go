package collective

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/topolearn/topolearn/internal/buffer"
)

// pair is one of two ranks. Like MPI it has a limit on a call, and overwrites what the last call returned.
type pair struct {
	rank     int
	to, from chan []byte
	last     [][]byte
}

func (p *pair) Rank() int { return p.rank }

func (p *pair) Size() int { return 2 }

func (p *pair) Gather(_ context.Context, own []byte) ([][]byte, error) {
	for _, message := range p.last {
		clear(message)
	}
	p.to <- slices.Clone(own)
	p.last = [][]byte{slices.Clone(own), <-p.from}
	if size := len(p.last[0]) + len(p.last[1]); size > 2*roundBytes {
		return nil, fmt.Errorf("a call of %d bytes", size)
	}
	if p.rank == 1 {
		slices.Reverse(p.last)
	}
	return p.last, nil
}

func (p *pair) Sum(ctx context.Context, own, blocks []int64) error {
	all, err := p.Gather(ctx, buffer.Bytes(blocks))
	clear(own)
	for _, message := range all {
		for i := range own {
			own[i] += int64(binary.NativeEndian.Uint64(message[8*(p.rank*len(own)+i):]))
		}
	}
	return err
}

func onTwoRanks(do func(Ranks)) {
	up, down := make(chan []byte, 1), make(chan []byte, 1)
	var other sync.WaitGroup
	other.Go(func() { do(&pair{rank: 1, to: down, from: up}) })
	do(&pair{rank: 0, to: up, from: down})
	other.Wait()
}

// overTheLimit is more numbers than one call takes, and no whole number of pieces.
const overTheLimit = roundBytes/4 + 1001

func counted(count int) []int64 {
	numbers := make([]int64, count)
	for i := range numbers {
		numbers[i] = int64(i)
	}
	return numbers
}

func TestMessagesOfAnyLengthAreJoined(t *testing.T) {
	want := counted(overTheLimit)
	for _, cut := range []int{0, roundBytes / 16, overTheLimit - 1} {
		shares := [][]int64{want[:cut], want[cut:]}
		onTwoRanks(func(ranks Ranks) {
			own := shares[ranks.Rank()]
			if got, err := ConcatNumbers(t.Context(), ranks, own); err != nil || !slices.Equal(got, want) {
				t.Errorf("cut at %d: got %d numbers: %v", cut, len(got), err)
			}
			if got, err := Concat(t.Context(), ranks, buffer.Bytes(own)); err != nil || !bytes.Equal(got, buffer.Bytes(want)) {
				t.Errorf("cut at %d: got %d bytes: %v", cut, len(got), err)
			}
		})
	}
}

func TestAnyNumberOfValuesIsTotalled(t *testing.T) {
	onTwoRanks(func(ranks Ranks) {
		values := counted(overTheLimit)
		err := Total(t.Context(), ranks, values)
		for i, total := range values {
			if err != nil || total != int64(2*i) {
				t.Errorf("total %d is %d: %v", i, total, err)
				return
			}
		}
	})
}
