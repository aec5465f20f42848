package format

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// folderContents sorts out the files of a folder and its subfolders. The paths are within it, with slashes.
type folderContents struct {
	root                   string
	parquet, empty, others []string
	// pictures counts those among the others.
	pictures int
	// versioned names, with its article, the table format whose log was found.
	versioned string
	// fault is the first thing that could not be looked at. The reader of pictures may not need to.
	fault error
}

func listFolder(root string) *folderContents {
	found := &folderContents{root: root}
	err := found.visit("", nil)
	found.fault = cmp.Or(found.fault, err)
	return found
}

// visit follows links, but not back to a folder that it is within.
func (c *folderContents) visit(folder string, within []os.FileInfo) error {
	info, err := os.Stat(filepath.Join(c.root, folder))
	if err != nil || slices.ContainsFunc(within, func(outer os.FileInfo) bool { return os.SameFile(outer, info) }) {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(c.root, folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := folder + entry.Name()
		if format := versionedBy(path); format != "" {
			c.versioned = format
		}
		if isBookkeeping(entry.Name()) {
			continue
		}
		if hasPictureName(path) && !entry.IsDir() {
			c.pictures++
			c.others = append(c.others, path)
		} else if err := c.sortOut(path, append(within, info)); c.fault == nil {
			c.fault = err
		}
	}
	return nil
}

func (c *folderContents) sortOut(path string, within []os.FileInfo) error {
	info, err := os.Stat(filepath.Join(c.root, path))
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return c.visit(path+"/", within)
	case !info.Mode().IsRegular():
		c.others = append(c.others, path)
		return nil
	case info.Size() == 0:
		c.empty = append(c.empty, path)
		return nil
	}
	isPart, err := isParquetPart(filepath.Join(c.root, path))
	if isPart {
		c.parquet = append(c.parquet, path)
	} else {
		c.others = append(c.others, path)
	}
	return err
}

// isBookkeeping follows Hadoop's rule, which passes over _SUCCESS, _metadata and
// .part-0.crc. A partition's column may begin with an underscore.
func isBookkeeping(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// versionedBy names the format whose log is at a path, if one is.
func versionedBy(path string) string {
	name := filepath.Base(path)
	switch {
	case name == "_delta_log":
		return "a Delta Lake"
	case name == ".hoodie":
		return "a Hudi"
	case filepath.Base(filepath.Dir(path)) == "metadata" && strings.Contains(name, ".metadata.json"):
		return "an Iceberg"
	}
	return ""
}
