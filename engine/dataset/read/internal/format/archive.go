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

// isArchive also knows an empty one, which is only the end of its directory.
func isArchive(in *Input) bool { return in.StartsWith("PK\x03\x04") || in.StartsWith("PK\x05\x06") }

// readArchive reads the formats that are zip files: .xlsx, .npz, and a table that was zipped.
func readArchive(in *Input, to Sink) error {
	if !in.CanSeek() {
		in.cannotStream("a piped or compressed .xlsx, .npz or .zip file")
	}
	whole, err := in.whole()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return in.Unreadable(err)
	}
	for _, member := range archive.File {
		if err := checkMember(in, member, whole.Size()); err != nil {
			return err
		}
	}
	if err := checkNames(archive, whole); err != nil {
		return in.Unreadable(err)
	}
	members := visibleMembers(archive)
	arrays := npz{}
	for _, member := range members {
		if name, ok := strings.CutSuffix(member.Name, ".npy"); ok {
			arrays[name] = member
		}
	}
	switch {
	case slices.ContainsFunc(members, func(m *zip.File) bool { return m.Name == "xl/workbook.xml" }):
		in.cannotStream("an .xlsx or .npz file")
		return readWorkbook(in, whole, archive, to)
	case len(arrays) > 0:
		in.cannotStream("an .xlsx or .npz file")
		return readNPZ(in, arrays, to)
	}
	for _, f := range foreignArchives {
		if slices.ContainsFunc(members, func(m *zip.File) bool { return strings.HasSuffix(m.Name, f.member) }) {
			return refuseForeign(in, f.name, f.mend)
		}
	}
	return readZippedTable(in, members, to)
}

// checkMember refuses one that cannot be unpacked, or whose size cannot be true.
func checkMember(in *Input, member *zip.File, archiveBytes int64) error {
	const encryptedFlag = 1
	name := quote.List(member.Name)
	switch {
	case member.Flags&encryptedFlag != 0:
		return in.Errorf(0, "%s is locked with a password: unpack the archive", name)
	case member.Method != zip.Store && member.Method != zip.Deflate:
		return in.Errorf(0, "%s is packed by zip's method %d, and only Deflate can be read: unpack the archive", name, member.Method)
	case member.CompressedSize64 > uint64(archiveBytes) || member.UncompressedSize64 > deflateRatio*member.CompressedSize64:
		return in.Errorf(0, "%s declares %d bytes, more than the archive can hold: save it again", name, member.UncompressedSize64)
	}
	return nil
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
