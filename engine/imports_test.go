package engine_test

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/topolearn/topolearn/"

// within reports whether a package is one of the folders, or below one.
func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

// listed maps each of the module's packages to one of go list's fields, such as Imports.
func listed(t *testing.T, field string) map[string][]string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-e", "-tags=gpu,mpi,release", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"...")
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=1"), os.Stderr
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	noteSources(t)
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(output), module, "")) {
		paths := strings.Fields(line)
		all[paths[0]] = paths[1:]
	}
	return all
}

// noteSources opens every folder, because go test caches a result until something
// that the test opened has changed, and cannot see what go list read.
func noteSources(t *testing.T) {
	t.Helper()
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && path != ".." {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// layers runs from the bottom up. A package may import only
// its own layer and those below.
var layers = [][]string{
	{"engine/backend", "engine/score", "engine/dataset", "engine/internal/spelling", "engine/internal/quote", "engine/internal/spool", "internal", "kernels"},
	{"cpu", "gpu", "internal/enginetest", "engine/backend/backendtest"},
	{"engine/internal"},
	{"engine/stm"},
	{"engine/smnn"},
	{"engine/model"},
	{"engine/dataset/read", "engine/dataset/tensors", "engine/figure", "engine/layer", "engine/mpi", "internal/demodata"},
	{"cmd", "bench", "docs"},
}

// layerOf goes by the longest folder that holds a package. It is -1 for another module's.
func layerOf(path string) int {
	if path == "engine" {
		// It opens devices, and so stands just above them.
		return layerOf("engine/internal")
	}
	layer, longest := -1, 0
	for at, folders := range layers {
		for _, folder := range folders {
			if within(path, folder) && len(folder) > longest {
				layer, longest = at, len(folder)
			}
		}
	}
	return layer
}

func TestImportsRunOneWay(t *testing.T) {
	for path, imports := range listed(t, "Imports") {
		if layerOf(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, imported := range imports {
			if layerOf(imported) > layerOf(path) {
				t.Errorf("%s imports %s, which is above it", path, imported)
			}
		}
	}
}

func TestPackagesLinkOnlyWhatTheyNeed(t *testing.T) {
	devices := []string{"gpu", "kernels", "gorgonia.org/cu"}
	// A program that only predicts needs none of these.
	heavy := []string{"gonum.org/v1/plot", "gorgonia.org/tensor", "github.com/xuri", "github.com/parquet-go", "github.com/spf13"}
	all := listed(t, "Deps")
	for path, forbidden := range map[string][]string{
		"cpu":                    slices.Concat(devices, heavy, []string{"engine/dataset"}),
		"gpu":                    slices.Concat(heavy, []string{"engine/dataset"}),
		"engine":                 heavy,
		"engine/backend":         {"engine/dataset"},
		"engine/model":           slices.Concat(devices, heavy),
		"engine/mpi":             slices.Concat(devices, heavy, []string{"cpu"}),
		"engine/dataset/read":    slices.Concat(devices, []string{"cpu", "gorgonia.org"}),
		"engine/dataset/tensors": slices.Concat(devices, []string{"cpu", "engine/dataset/read"}),
		"engine/figure":          slices.Concat(devices, []string{"engine/dataset/read", "gorgonia.org"}),
		"engine/layer":           slices.Concat(devices, []string{"engine/smnn", "engine/figure", "engine/dataset/read"}),
	} {
		if len(all[path]) == 0 {
			t.Errorf("%s was not listed", path)
		}
		for _, dependency := range all[path] {
			if within(dependency, forbidden...) {
				t.Errorf("%s links %s", path, dependency)
			}
		}
	}
	for path, dependencies := range all {
		if slices.Contains(dependencies, "gorgonia.org/gorgonia") && !within(path, "engine/layer", "cmd", "bench") {
			t.Errorf("%s links gorgonia's graph engine, which only the layer and the programs that train may", path)
		}
	}
}

func TestMapsKnowNothingOfStorageOrRanks(t *testing.T) {
	for _, imported := range listed(t, "Imports")["engine/stm"] {
		if within(imported, "internal/collective", "engine/internal/spool") {
			t.Errorf("stm imports %s: go through engine/internal/rows", imported)
		}
	}
}

func TestTheRootsInternalHoldsOnlyWhatIsShared(t *testing.T) {
	users := map[string]map[string]bool{}
	for _, field := range []string{"Imports", "TestImports", "XTestImports"} {
		for path, imports := range listed(t, field) {
			top, _, _ := strings.Cut(path, "/")
			for _, imported := range imports {
				if users[imported] == nil {
					users[imported] = map[string]bool{}
				}
				if top != "internal" {
					users[imported][top] = true
				}
			}
		}
	}
	for path := range listed(t, "Imports") {
		if within(path, "internal") && len(users[path]) < 2 {
			t.Errorf("%s is used by %v alone: move it there", path, slices.Collect(maps.Keys(users[path])))
		}
	}
}

// The engine names an option by internal/option, and takes its kernels from a backend.
func TestTheEngineNamesNoFlagAndChoosesNoKernels(t *testing.T) {
	flag := regexp.MustCompile(`"[^"\n]*--[a-z][^"\n]*"`)
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		if found := flag.Find(source); found != nil {
			t.Errorf("%s has a flag in %s", path, found)
		}
		if within(filepath.ToSlash(path), "stm", "internal/rows") && bytes.Contains(source, []byte("simd.Best")) {
			t.Errorf("%s chooses its own kernels", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
