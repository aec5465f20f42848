package format

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
)

// valueBufferLength is how many values to ask the library for at once.
const valueBufferLength = 256

// scalarReader reads a field that has one value in each row of a group.
type scalarReader struct {
	of parquet.Type
	// chunk is nil if every row has the value constant.
	chunk    parquet.ColumnChunkValueReader
	constant parquet.Value
}

func openScalars(group parquetGroup, field parquetField) scalarReader {
	if field.leaf == nil {
		return scalarReader{of: parquet.ByteArrayType, constant: field.constant}
	}
	return scalarReader{of: field.leaf.Type(), chunk: parquet.NewColumnChunkValueReader(group.chunks[field.leaf.Index()])}
}

func (r scalarReader) close() {
	if r.chunk != nil {
		_ = r.chunk.Close()
	}
}

// each visits the next count values, each before a later read can reuse its memory.
func (r scalarReader) each(buffer []parquet.Value, count int, visit func(i int, v parquet.Value)) error {
	if r.chunk == nil {
		for i := range count {
			visit(i, r.constant)
		}
		return nil
	}
	for done := 0; done < count; {
		n, err := r.chunk.ReadValues(buffer[:min(len(buffer), count-done)])
		for _, v := range buffer[:n] {
			visit(done, v)
			done++
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if done < count && (err != nil || n == 0) {
			return io.ErrUnexpectedEOF
		}
	}
	return nil
}
