package read

import (
	"archive/zip"
	"strings"

	"github.com/topolearn/topolearn/internal/quote"
)

const zipMagic = "PK\x03\x04"

// readArchive reads the two formats that are zip files: .xlsx and .npz.
func (in *input) readArchive() error {
	in.cannotStream("an .xlsx or .npz file")
	whole, err := in.whole()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return in.unreadable(err)
	}
	arrays, workbook := npz{}, false
	for _, member := range archive.File {
		if member.CompressedSize64 > uint64(whole.Size()) || member.UncompressedSize64 > deflateRatio*member.CompressedSize64 {
			return in.errorf(0, "%s declares %d bytes, more than the archive can hold: save it again", quote.List(member.Name), member.UncompressedSize64)
		}
		if name, ok := strings.CutSuffix(member.Name, ".npy"); ok {
			arrays[name] = member
		}
		workbook = workbook || member.Name == "xl/workbook.xml"
	}
	switch {
	case workbook:
		return in.readWorkbook(whole)
	case len(arrays) > 0:
		return in.deliverArray(in.readNPZ(arrays))
	}
	return in.errorf(0, "the archive is neither .xlsx nor .npz: unpack it, or save it as one of those or as CSV")
}
