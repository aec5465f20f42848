package smnn

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spool"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
)

// extentValues is the numbers that a batch gathers before they are written.
const extentValues = 8192

// example is a training row as its coordinates, with its own vertex left out.
type example struct {
	class int
	// own is that vertex, or -1.
	own int32
	// lot is as for a teaching.
	lot  int
	face cloud.Face
}

// batchFile keeps examples in a temporary file, sorted into batches. Each is
// written as its class, its own vertex, its lot, a count and that many (vertex, value).
type batchFile struct {
	*spool.File
	unwritten [][]float64
	extents   [][]extent
}

// extent is where one write lies in the file.
type extent struct {
	offset int64
	values int
}

func newBatchFile(batches int) (*batchFile, error) {
	file, err := spool.Create()
	return &batchFile{file, make([][]float64, batches), make([][]extent, batches)}, err
}

func (f *batchFile) batches() int { return len(f.extents) }

func (f *batchFile) add(batch int, e example) error {
	values := f.unwritten[batch]
	values = append(values, float64(e.class), float64(e.own), float64(e.lot), float64(len(e.face.Values)))
	for k, vertex := range e.face.Vertices {
		values = append(values, float64(vertex), e.face.Values[k])
	}
	f.unwritten[batch] = values
	if len(values) < extentValues {
		return nil
	}
	return f.flush(batch)
}

func (f *batchFile) flush(batch int) error {
	values := f.unwritten[batch]
	written, err := f.put(values)
	f.extents[batch] = append(f.extents[batch], written)
	f.unwritten[batch] = values[:0]
	return err
}

// put writes any values, and get reads them back.
func (f *batchFile) put(values []float64) (extent, error) {
	written := extent{f.Size(), len(values)}
	return written, f.Append(buffer.Bytes(values))
}

func (f *batchFile) get(dst []float64, from extent) error {
	return f.Read(buffer.Bytes(dst[:from.values]), from.offset)
}

// each visits a batch's examples on several threads. An example lasts for the call.
func (f *batchFile) each(ctx context.Context, threads, batch int, visit func(worker int, e example)) error {
	buffers, failures := make([][]float64, threads), make([]error, threads)
	err := parallel.Blocks(ctx, threads, len(f.extents[batch]), 1, func(worker, k, _ int) {
		b := f.extents[batch][k]
		buffers[worker] = slices.Grow(buffers[worker][:0], b.values)[:b.values]
		values := buffers[worker]
		if err := f.get(values, b); err != nil {
			failures[worker] = err
			return
		}
		var face cloud.Face
		for len(values) > 0 {
			face.Reset()
			end := 4 + 2*int(values[3])
			for at := 4; at < end; at += 2 {
				face.Add(int32(values[at]), values[at+1])
			}
			visit(worker, example{int(values[0]), int32(values[1]), int(values[2]), face})
			values = values[end:]
		}
	})
	return cmp.Or(err, cmp.Or(failures...))
}
