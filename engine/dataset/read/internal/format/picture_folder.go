package format

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
)

// readPictureFolder reads each picture as a row. Its path is its id, and the subfolder
// that it is in, if any, its class.
func readPictureFolder(in *Input, to Sink) error {
	in.cannotStream("a folder of pictures")
	paths, others, err := listPictures(os.DirFS(in.Name))
	if err != nil {
		return in.Errorf(0, "%v", err)
	}
	if paths == nil {
		return in.Errorf(0, "the folder holds no PNG, JPEG or PGM pictures: give a file, or a folder with a subfolder of pictures for each class")
	}
	if others != nil {
		in.Noticef("left out for not being PNG, JPEG or PGM: %s", quote.List(others...))
	}
	pictures, labels := newAlbum(in), make([]string, len(paths))
	for i, path := range paths {
		err := input.Open(filepath.Join(in.Name, path), in.Notices, func(file *input.File) error { return pictures.add(&Input{File: file}, path) })
		if err != nil {
			return err
		}
		if class, _, nested := strings.Cut(path, "/"); nested {
			labels[i] = class
		}
		if i == 0 {
			if _, _, err := in.CheckShape([]int{len(paths), len(pictures.pixels)}); err != nil {
				return err
			}
			pictures.pixels = slices.Grow(pictures.pixels, (len(paths)-1)*len(pictures.pixels))
		}
	}
	a := pictures.array()
	a.labels = labels
	return a.deliver(in, to)
}

// listPictures passes over hidden files. It sorts as people count: 2 before 10.
func listPictures(folder fs.FS) (paths, others []string, err error) {
	var visit fs.WalkDirFunc
	visit = func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case slices.Contains([]string{".png", ".jpg", ".jpeg", ".pgm"}, strings.ToLower(filepath.Ext(path))):
			paths = append(paths, path)
		case isLinkedClass(folder, path):
			return fs.WalkDir(folder, path, visit)
		default:
			others = append(others, path)
		}
		return nil
	}
	err = fs.WalkDir(folder, ".", visit)
	keys := map[string]string{}
	for _, path := range paths {
		keys[path] = digitRuns.ReplaceAllStringFunc(path, func(digits string) string { return fmt.Sprintf("%020s", digits) })
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(keys[a], keys[b]) })
	return paths, others, err
}

// isLinkedClass allows links to folders only at the top, where they cannot loop.
func isLinkedClass(folder fs.FS, path string) bool {
	info, err := fs.Stat(folder, path)
	return err == nil && info.IsDir() && !strings.Contains(path, "/")
}
