package format

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/option"
)

func hasParquetName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".parquet") }

// isParquetPart goes by the name too, so that a damaged part is reported and not passed over.
func isParquetPart(path string) (is bool, err error) {
	if hasParquetName(path) {
		return true, nil
	}
	err = input.Open(path, &input.Notices{}, func(file *input.File) error {
		is = isParquet(&Input{File: file})
		return nil
	})
	return is, err
}

// readParquetFolder reads the parts as one table, with one of them open at a time.
func readParquetFolder(in *Input, found *folderContents, to Sink) error {
	if found.fault != nil {
		return in.Errorf(0, "%v", found.fault)
	}
	in.noticeUnused(option.Sheet, in.Sheet, "a workbook")
	in.noticeUnused(option.Array, in.Array, "an .npz archive")
	sortAsPeopleCount(found.parquet)
	if len(found.parquet) > 1 {
		in.Noticef("read the %d Parquet files in %s as one table", len(found.parquet), in.Name)
	}
	if found.empty != nil {
		in.Noticef("left out for having no bytes: %s", quote.List(found.empty...))
	}
	if found.others != nil {
		in.Noticef("left out for not being Parquet: %s", quote.List(found.others...))
	}
	if plain := plainFolders(found.parquet); plain != nil {
		in.Noticef("the names of the subfolders %s are not read: one makes a column only if it is called column=value", quote.List(plain...))
	}
	var sources []parquetSource
	for _, path := range found.parquet {
		sources = append(sources, partOfFolder(in, path))
	}
	return readParquetTable(in, sources, to)
}

// plainFolders lists those that are not partitions, such as train and test.
func plainFolders(paths []string) (plain []string) {
	for _, path := range paths {
		plain = append(plain, slices.DeleteFunc(foldersOf(path), func(folder string) bool { return strings.Contains(folder, "=") })...)
	}
	slices.Sort(plain)
	return slices.Compact(plain)
}

func foldersOf(path string) []string {
	steps := strings.Split(path, "/")
	return steps[:len(steps)-1]
}

// partOfFolder is opened several times, and must be the same file each time.
func partOfFolder(folder *Input, path string) parquetSource {
	var opened bool
	var rows int
	var bytes int64
	return func(use func(*parquetFile) error) error {
		return input.Open(filepath.Join(folder.Name, path), folder.Notices, func(stored *input.File) error {
			file, err := openParquet(&Input{File: stored}, partitionsOf(path))
			if err != nil {
				return err
			}
			if opened && (file.rows != rows || file.bytes != bytes) {
				return stored.Errorf(0, "the file changed while it was read: try again when the folder is complete")
			}
			opened = true
			rows, bytes = file.rows, file.bytes
			return use(file)
		})
	}
}

// partition is a column whose value is in the name of a folder, as in year=2020.
type partition struct {
	name  string
	value parquet.Value
}

func partitionsOf(path string) (partitions []partition) {
	for _, folder := range foldersOf(path) {
		name, value, isPartition := strings.Cut(folder, "=")
		if !isPartition || name == "" {
			continue
		}
		p := partition{name: strings.TrimSpace(strings.ToValidUTF8(unescapeFolder(name), "\uFFFD"))}
		// Some releases of DuckDB write NULL.
		if value != "__HIVE_DEFAULT_PARTITION__" && value != "NULL" {
			p.value = parquet.ByteArrayValue([]byte(unescapeFolder(value)))
		}
		partitions = append(partitions, p)
	}
	return partitions
}

// unescapeFolder leaves a name such as "50%" as it is, since some writers escape nothing.
func unescapeFolder(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}

// sortAsPeopleCount puts 2 before 10.
func sortAsPeopleCount(paths []string) {
	keys := map[string]string{}
	for _, path := range paths {
		keys[path] = digitRuns.ReplaceAllStringFunc(path, func(digits string) string { return fmt.Sprintf("%020s", digits) })
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(keys[a], keys[b]) })
}
