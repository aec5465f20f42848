package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/internal/fileout"
)

// demoFiles holds the demo's files in memory until it is known that none would
// replace a file of the user's.
type demoFiles struct {
	folder string
	paths  []string
	// unwritten holds, by path, the files that an earlier demo has not already written.
	unwritten map[string][]byte
}

// add refuses a name under which there is already something else.
func (f *demoFiles) add(name string, produce func(io.Writer) error) error {
	var contents bytes.Buffer
	if err := produce(&contents); err != nil {
		return err
	}
	path := filepath.Join(f.folder, name)
	f.paths = append(f.paths, path)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		f.unwritten[path] = contents.Bytes()
		return fileout.Check(path)
	}
	if !hasContents(path, contents.Bytes()) {
		return fmt.Errorf("%s is not the file that this demo writes, so nothing is replaced: give -o a new folder", path)
	}
	return nil
}

func hasContents(path string, contents []byte) bool {
	if file, err := os.Stat(path); err != nil || file.Size() != int64(len(contents)) {
		return false
	}
	existing, err := os.ReadFile(path)
	return err == nil && bytes.Equal(existing, contents)
}

func (f *demoFiles) addPicture(name string, picture *figure.Picture) error {
	return f.add(name+".png", func(w io.Writer) error { return picture.Write(w, figure.PNG) })
}

func (f *demoFiles) save() error {
	for path, contents := range f.unwritten {
		if err := fileout.Write(path, copying(bytes.NewReader(contents))); err != nil {
			return err
		}
	}
	return nil
}

func copying(source io.WriterTo) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := source.WriteTo(w)
		return err
	}
}
