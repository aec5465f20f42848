package format

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/quote"
)

// ReadFolder is [Read] for an input that names a folder. It holds the parts of
// a Parquet table, or else pictures.
func ReadFolder(in *Input, to Sink) error {
	found := listFolder(in.Name)
	switch {
	case found.versioned != "":
		return in.Errorf(0, "the folder is %s table, which keeps files of rows that were since changed or deleted: export the table to plain Parquet or CSV", found.versioned)
	case found.parquet != nil && len(found.parquet) >= found.pictures:
		return readParquetFolder(in, found, to)
	case found.pictures == 0 && slices.ContainsFunc(found.others, isTableName):
		return refuseFolderOfTables(in, found.others)
	case found.pictures == 0 && slices.ContainsFunc(found.empty, hasParquetName):
		return in.NoRows()
	}
	return readPictureFolder(in, to)
}

// isTableName allows the ending of a compressor after that of the table.
func isTableName(path string) bool {
	endings := strings.Split(strings.ToLower(filepath.Base(path)), ".")[1:]
	return slices.ContainsFunc(endings, func(ending string) bool { return ending == "csv" || ending == "tsv" || ending == "fcs" })
}

func refuseFolderOfTables(in *Input, paths []string) error {
	example := paths[slices.IndexFunc(paths, isTableName)]
	name := filepath.Base(example)
	lower := strings.ToLower(name)
	ending := name[max(strings.LastIndex(lower, ".csv"), strings.LastIndex(lower, ".tsv"), strings.LastIndex(lower, ".fcs")):]
	pattern := filepath.Join(in.Name, strings.Repeat("*/", strings.Count(example, "/"))+"*"+ending)
	return in.Errorf(0, "a folder is read only if it holds Parquet or pictures, and this one has tables such as %s: give a pattern, as in '%s'", quote.List(example), pattern)
}
