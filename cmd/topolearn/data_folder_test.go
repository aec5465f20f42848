package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestThePartsInAFolderCountAsItsData(t *testing.T) {
	folder := t.TempDir()
	part := filepath.Join(folder, "year=2020", "part-0.parquet")
	if err := errors.Join(os.Mkdir(filepath.Dir(part), 0o755), os.WriteFile(part, make([]byte, 100_000), 0o644)); err != nil {
		t.Fatal(err)
	}
	if !reads(folder, part) {
		t.Error("an output could replace the part")
	}
	info, err := os.Stat(folder)
	if err != nil {
		t.Fatal(err)
	}
	if size := storedBytes(folder, info); size < 100_000 {
		t.Errorf("the folder counts as %d bytes", size)
	}
}
