package format

import (
	"archive/zip"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
)

// notesName matches the files that come with a data set and describe it.
var notesName = regexp.MustCompile(`(?i)^(read_?me|licen[cs]e|copying|citation|changelog)(\.|$)|^index$|(readme|description)\.txt$|\.(names|info|md|pdf|docx?|rtf|html?)$`)

// readZippedTable reads the one member that is not notes, as if it were the file.
func readZippedTable(in *Input, members []*zip.File, to Sink) error {
	table, err := chooseTable(in, members)
	if err != nil {
		return err
	}
	r, err := table.Open()
	if err != nil {
		return in.Unreadable(err)
	}
	defer func() { _ = r.Close() }()
	// Every format reads to the member's end, which is where zip compares its checksum.
	return input.Wrap(r, in.Name+":"+table.Name, in.Notices, func(file *input.File) error {
		file.InArchive = true
		unpacked := *in
		unpacked.File = file
		return Read(&unpacked, to)
	})
}

func chooseTable(in *Input, members []*zip.File) (*zip.File, error) {
	tables := slices.DeleteFunc(slices.Clone(members), func(m *zip.File) bool { return notesName.MatchString(path.Base(m.Name)) })
	switch {
	case in.InArchive:
		// An archive can be made to hold itself.
		return nil, in.Errorf(0, "this is an archive within an archive: unpack the outer one")
	case len(members) == 0:
		return nil, in.Errorf(0, "the archive is empty: give one that holds a table")
	case len(tables) == 0:
		return nil, in.Errorf(0, "the archive holds no table, only %s: unpack it, and give the file of rows", memberNames(members))
	case len(tables) > 1 && !slices.ContainsFunc(tables, func(m *zip.File) bool { return !hasPictureName(m.Name) }):
		return nil, in.Errorf(0, "the archive holds pictures: unpack it, and give the folder")
	case len(tables) > 1:
		return nil, in.Errorf(0, "the archive holds several files that may be tables (%s): unpack it, and give the one to read", memberNames(tables))
	case len(members) > 1:
		others := slices.DeleteFunc(slices.Clone(members), func(m *zip.File) bool { return m == tables[0] })
		in.Noticef("read %s of %s, and not %s", memberNames(tables), in.Name, memberNames(others))
	}
	return tables[0], nil
}

// visibleMembers leaves out folders, and the files that a system adds unasked.
func visibleMembers(archive *zip.Reader) []*zip.File {
	return slices.DeleteFunc(slices.Clone(archive.File), func(m *zip.File) bool {
		return strings.HasSuffix(m.Name, "/") || slices.ContainsFunc(strings.Split(m.Name, "/"), isHidden)
	})
}

// isHidden takes one step of a path.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") && name != "." && name != ".." || slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, name)
}

func memberNames(members []*zip.File) string {
	names := make([]string, len(members))
	for k, member := range members {
		names[k] = member.Name
	}
	return quote.List(names...)
}
