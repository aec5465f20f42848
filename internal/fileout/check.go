package fileout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Check finds out, before the work that would fill it, whether a file may be
// written. It changes nothing.
func Check(path string) error {
	if folder, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) || err == nil && !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	switch {
	case err != nil:
		// There is no file to protect, and the folder's own test will give any other cause.
	case existing.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	case !existing.Mode().IsRegular():
		// A pipe's reader would take a trial for the end of its input.
		return nil
	default:
		if err := tryFile(path); err != nil {
			return fmt.Errorf("cannot write %s: %w: choose another name", path, withoutPath(err))
		}
	}
	if err := tryFolder(target(path)); err != nil {
		return fmt.Errorf("cannot write %s: no file can be made in the folder %s (%w): choose another place", path, filepath.Dir(target(path)), withoutPath(err))
	}
	return nil
}

// tryFile fails for a file that is read-only or someone else's, which a rename
// might replace all the same.
func tryFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}
