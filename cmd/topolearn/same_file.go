package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// samePlace reports whether two paths lead to one file, which need not exist yet.
func samePlace(a, b string) bool {
	return sameFile(a, b) || filepath.Base(a) == filepath.Base(b) && sameFile(filepath.Dir(a), filepath.Dir(b))
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// reads reports whether an input takes in the regular file at a path, by any
// name. The input may be a pattern, a folder, or - for standard input.
func reads(input, path string) bool {
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return false
	}
	if input == "-" {
		redirected, err := os.Stdin.Stat()
		return err == nil && os.SameFile(redirected, file)
	}
	// A name that is no valid pattern still stands for itself.
	matches, _ := filepath.Glob(input)
	return slices.ContainsFunc(append(matches, input), func(match string) bool {
		return sameFile(match, path) || isReadInFolders(path) && holds(match, path, true)
	})
}

func isReadInFolders(path string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".pgm", ".parquet"}, extension(path))
}

// holds looks for a file in a folder as the reader of pictures would: it passes
// over hidden files, and follows links to folders only at the top.
func holds(folder, path string, top bool) bool {
	// What cannot be listed here cannot be read as a folder of data either.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		inner := filepath.Join(folder, entry.Name())
		if sameFile(inner, path) || (top || entry.IsDir()) && holds(inner, path, false) {
			return true
		}
	}
	return false
}
