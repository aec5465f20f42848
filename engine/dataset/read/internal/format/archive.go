package format

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/quote"
)

func isArchive(in *Input) bool { return in.StartsWith("PK\x03\x04") }

// readArchive reads the two formats that are zip files: .xlsx and .npz.
func readArchive(in *Input, to Sink) error {
	in.cannotStream("an .xlsx or .npz file")
	whole, err := in.whole()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return in.Unreadable(err)
	}
	arrays, isWorkbook := npz{}, false
	for _, member := range archive.File {
		if member.CompressedSize64 > uint64(whole.Size()) || member.UncompressedSize64 > deflateRatio*member.CompressedSize64 {
			return in.Errorf(0, "%s declares %d bytes, more than the archive can hold: save it again", quote.List(member.Name), member.UncompressedSize64)
		}
		if name, ok := strings.CutSuffix(member.Name, ".npy"); ok {
			arrays[name] = member
		}
		isWorkbook = isWorkbook || member.Name == "xl/workbook.xml"
	}
	if err := checkNames(archive, whole); err != nil {
		return in.Unreadable(err)
	}
	switch {
	case isWorkbook:
		return readWorkbook(in, whole, archive, to)
	case len(arrays) > 0:
		return readNPZ(in, arrays, to)
	}
	return in.Errorf(0, "the archive is neither .xlsx nor .npz: unpack it, or save it as one of those or as CSV")
}

// checkNames compares each name in the archive's directory with the copy in the
// header before the member's data. No checksum covers names, and with a damaged
// one another sheet or array would be read.
func checkNames(archive *zip.Reader, whole io.ReaderAt) error {
	// A header has 30 bytes, then a name and an extra field of at most 64 KiB each.
	const longestHeader = 30 + 2<<16
	byStart := map[int64]*zip.File{}
	for _, member := range archive.File {
		start, err := member.DataOffset()
		if err != nil {
			return err
		}
		if byStart[start] != nil {
			return fmt.Errorf("the entry of %s is damaged", quote.List(member.Name))
		}
		byStart[start] = member
	}
	var previousEnd int64
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		member := byStart[start]
		header := make([]byte, max(0, min(start-previousEnd, longestHeader)))
		if _, err := whole.ReadAt(header, start-int64(len(header))); err != nil {
			return err
		}
		if !bytes.Contains(header, []byte(member.Name)) {
			return fmt.Errorf("the entry of %s is damaged", quote.List(member.Name))
		}
		previousEnd = start + int64(member.CompressedSize64)
	}
	return nil
}

// checkSum unpacks a member to its end, which is where zip compares its checksum.
func checkSum(member *zip.File) error {
	return withMember(member, func(r io.Reader) error {
		_, err := io.Copy(io.Discard, r)
		return err
	})
}

func withMember(member *zip.File, use func(io.Reader) error) error {
	r, err := member.Open()
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	return use(r)
}
