package collective

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/topolearn/topolearn/internal/buffer"
)

// roundBytes is the most that all the ranks together send in one call. MPI counts
// in 32 bits, and each call's result is a further copy in memory.
const roundBytes = 16 << 20

// gatherInPieces sends a message of any length. Once the lengths of all are known,
// room returns the memory for each rank's, or nil for one that is not wanted.
func gatherInPieces(ctx context.Context, ranks Ranks, own []byte, room func(lengths []int) [][]byte) error {
	size := max(1, roundBytes/ranks.Size())
	piece := func(message []byte, round int) []byte {
		return message[min(len(message), round*size):min(len(message), (round+1)*size)]
	}
	// The length goes with the first piece, so that a short message takes one call.
	opening := binary.LittleEndian.AppendUint64(nil, uint64(len(own)))
	pieces, err := ranks.Gather(ctx, append(opening, piece(own, 0)...))
	if err != nil {
		return err
	}
	lengths := make([]int, len(pieces))
	for rank, first := range pieces {
		lengths[rank] = int(binary.LittleEndian.Uint64(first))
	}
	messages := room(lengths)
	for rank, first := range pieces {
		copy(messages[rank], first[len(opening):])
	}
	for round := 1; round*size < slices.Max(lengths); round++ {
		pieces, err := ranks.Gather(ctx, piece(own, round))
		if err != nil {
			return err
		}
		for rank, next := range pieces {
			copy(piece(messages[rank], round), next)
		}
	}
	return nil
}

// ConcatNumbers is Concat for many numbers, which travel as they are and need no memory but the result's.
func ConcatNumbers[T int32 | int64 | float64](ctx context.Context, ranks Ranks, own []T) (all []T, err error) {
	if ranks == nil {
		return own, nil
	}
	err = gatherInPieces(ctx, ranks, buffer.Bytes(own), func(lengths []int) (shares [][]byte) {
		total := 0
		for _, length := range lengths {
			total += length
		}
		all = make([]T, total/binary.Size(T(0)))
		rest := buffer.Bytes(all)
		for _, length := range lengths {
			shares = append(shares, rest[:length])
			rest = rest[length:]
		}
		return shares
	})
	return all, err
}

// Total is Add for many values, which travel as they are.
func Total(ctx context.Context, ranks Ranks, values []int64) error {
	if ranks == nil {
		return nil
	}
	var own, blocks []int64
	for piece := range slices.Chunk(values, roundBytes/8) {
		own = buffer.Resized(own, (len(piece)+ranks.Size()-1)/ranks.Size())
		blocks = buffer.Resized(blocks, len(own)*ranks.Size())
		clear(blocks[copy(blocks, piece):])
		if err := ranks.Sum(ctx, own, blocks); err != nil {
			return err
		}
		totals, err := ranks.Gather(ctx, buffer.Bytes(own))
		if err != nil {
			return err
		}
		rest := buffer.Bytes(piece)
		for _, total := range totals {
			rest = rest[copy(rest, total):]
		}
	}
	return nil
}
