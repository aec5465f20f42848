package fileout_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/internal/fileout"
)

func writing(text string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, failure)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("got %.20q, %v; want %q", got, err, want)
	}
}

func TestAFailureLeavesTheOldFileAndNoOther(t *testing.T) {
	folder, failure := t.TempDir(), errors.New("no more")
	path := filepath.Join(folder, "model")
	if err := fileout.Write(path, writing("old", nil)); err != nil {
		t.Fatal(err)
	}
	if err := fileout.Write(path, writing(strings.Repeat("new", 1<<14), failure)); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	holds(t, path, "old")
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("left %v", entries)
	}
}

func TestALinkAndItsTargetsPermissionsSurvive(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	if err := fileout.Write(link, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	holds(t, target, "new")
	if info, err := os.Stat(target); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestErrorsNameThePathAndNotTheTemporaryFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "model")
	err := fileout.Write(path, writing("new", nil))
	if !strings.HasPrefix(fmt.Sprint(err), "cannot write "+path+": ") || strings.Contains(err.Error(), ".model") {
		t.Errorf("got %v", err)
	}
}

func TestTheProducersOwnFileErrorIsKept(t *testing.T) {
	folder := t.TempDir()
	_, absent := os.Open(filepath.Join(folder, "input.csv"))
	if err := fileout.Write(filepath.Join(folder, "out"), writing("", absent)); !strings.Contains(fmt.Sprint(err), "input.csv") {
		t.Errorf("got %v", err)
	}
}

func TestACheckChangesNothing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "model")
	if err := errors.Join(fileout.Check(path), fileout.Write(path, writing("old", nil)), fileout.Check(path)); err != nil {
		t.Fatal(err)
	}
	holds(t, path, "old")
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("left %v", entries)
	}
}

func TestACheckFindsANameTooLongForItsTemporaryFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), strings.Repeat("n", 254))
	if checked, written := fileout.Check(path), fileout.Write(path, writing("new", nil)); checked == nil || written == nil {
		t.Errorf("the check gave %v, and the write %v", checked, written)
	}
}

func TestACheckRefusesAReadOnlyFile(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write any file")
	}
	path := filepath.Join(t.TempDir(), "model")
	if err := os.WriteFile(path, []byte("old"), 0o400); err != nil {
		t.Fatal(err)
	}
	if err := fileout.Check(path); !errors.Is(err, os.ErrPermission) {
		t.Errorf("got %v", err)
	}
}

func TestAScratchFolderGoesWithItsFiles(t *testing.T) {
	folder, remove, err := fileout.Scratch()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "sheet"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	remove()
	if _, err := os.Stat(folder); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
