// Package compressed takes gzip, bzip2 or zstd off a stream.
package compressed

import (
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// largestWindow caps the memory that a zstd file can ask for. The zstd program has the same default.
const largestWindow = 128 << 20

// Unpack returns a reader of the unpacked bytes, or nil if the stream is not
// compressed. In that case none of it has been consumed.
func Unpack(r *bufio.Reader) (io.Reader, error) {
	// A failure to read shows again when the stream is read.
	peeked, _ := r.Peek(10)
	switch start := string(peeked); {
	case strings.HasPrefix(start, "\x1f\x8b"):
		return gzip.NewReader(r)
	case isBzip2(start):
		return bzip2.NewReader(r), nil
	case isZstd(start):
		// A decoder with no concurrency starts no goroutines, so it needs no closing.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	}
	return nil, nil
}

// isBzip2 also looks for the mark of a block, or of the end, since text may open with BZh.
func isBzip2(start string) bool {
	return strings.HasPrefix(start, "BZh") && (strings.HasSuffix(start, "1AY&SY") || strings.HasSuffix(start, "\x17rE8P\x90"))
}

// isZstd also knows the skippable frame that pzstd opens with.
func isZstd(start string) bool {
	return strings.HasPrefix(start, "\x28\xb5\x2f\xfd") || strings.HasPrefix(start, "\x50\x2a\x4d\x18")
}
