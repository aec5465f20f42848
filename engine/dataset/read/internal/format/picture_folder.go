package format

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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
	if err := checkClassFolders(in, paths); err != nil {
		return err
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
			if _, _, err := in.CheckShape([]int{len(paths), pictures.columns()}); err != nil {
				return err
			}
			pictures.pixels = slices.Grow(pictures.pixels, (len(paths)-1)*len(pictures.pixels))
		}
	}
	a := pictures.array()
	a.labels = labels
	return a.deliver(in, to)
}

// The names of the folders that a data set is split into, such as train, seg_test or Validation.
var (
	trainingFolder = regexp.MustCompile(`(?i)(^|[^a-z])train(ing)?(set|data)?($|[^a-z])`)
	testingFolder  = regexp.MustCompile(`(?i)(^|[^a-z])(test(ing)?|val(id(ation)?)?|dev|eval|holdout)(set|data)?($|[^a-z])`)
)

// checkClassFolders keeps the folders of a split from becoming classes. A train is also a
// vehicle, so that name counts only beside a test's and few others, or alone with folders within it.
func checkClassFolders(in *Input, paths []string) error {
	var tops []string
	deeper := false
	for _, path := range paths {
		if top, below, nested := strings.Cut(path, "/"); nested {
			tops = append(tops, top)
			deeper = deeper || strings.Contains(below, "/")
		}
	}
	tops = slices.Compact(tops)
	training := slices.IndexFunc(tops, trainingFolder.MatchString)
	others := slices.DeleteFunc(slices.Clone(tops), func(top string) bool { return trainingFolder.MatchString(top) || testingFolder.MatchString(top) })
	trainsAndTests := training >= 0 && slices.ContainsFunc(tops, testingFolder.MatchString) && 2*len(others) <= len(tops)
	isSplit := trainsAndTests || len(others) == 0 && deeper
	if !isSplit {
		if deeper {
			in.Noticef("the classes are the folders directly in %s (%s), not the folders within those", in.Name, quote.List(tops...))
		}
		return nil
	}
	problem := fmt.Sprintf("the folders %s are parts of a split, not classes: name one of them, as in %s", quote.List(tops...), filepath.Join(in.Name, tops[max(training, 0)]))
	if in.Like == nil {
		return in.Errorf(0, "%s", problem)
	}
	// A model's answers do not depend on the labels, but its scores do.
	in.Noticef("warning: in %s, %s", in.Name, problem)
	return nil
}

func hasPictureName(path string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".pgm"}, strings.ToLower(filepath.Ext(path)))
}

// listPictures passes over hidden files. It sorts as people count: 2 before 10.
func listPictures(folder fs.FS) (paths, others []string, err error) {
	var visit fs.WalkDirFunc
	visit = func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		hidden := isHidden(entry.Name())
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case hasPictureName(path):
			paths = append(paths, path)
		case isLinkedClass(folder, path):
			return fs.WalkDir(folder, path, visit)
		default:
			others = append(others, path)
		}
		return nil
	}
	err = fs.WalkDir(folder, ".", visit)
	sortAsPeopleCount(paths)
	return paths, others, err
}

// isLinkedClass allows links to folders only at the top, where they cannot loop.
func isLinkedClass(folder fs.FS, path string) bool {
	info, err := fs.Stat(folder, path)
	return err == nil && info.IsDir() && !strings.Contains(path, "/")
}
