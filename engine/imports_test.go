package engine_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/topolearn/topolearn/"

// within reports whether a package is one of the folders, or below one.
func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

// linked maps each of the module's packages to all that a program importing it links.
func linked(t *testing.T) map[string][]string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-e", "-tags=gpu,mpi", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...")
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

func TestImportsRunOneWay(t *testing.T) {
	var (
		models  = []string{"engine/stm", "engine/smnn"}
		devices = []string{"gpu", "kernels", "gorgonia.org/cu"}
		// A program that only predicts needs none of these.
		heavy = []string{
			"engine/dataset/read", "engine/dataset/tensors", "engine/figure", "engine/layer", "gonum.org/v1/plot",
			"gorgonia.org/tensor", "gorgonia.org/gorgonia", "github.com/xuri", "github.com/parquet-go", "github.com/spf13",
		}
	)
	// A rule names a package or, ending in a slash, a folder of them.
	rules := map[string][]string{
		"engine/backend": slices.Concat(models, devices, heavy, []string{"cpu", "engine/dataset"}),
		"engine/dataset": slices.Concat(models, devices, heavy, []string{"cpu"}),
		"cpu/":           slices.Concat(models, devices, heavy, []string{"engine/dataset"}),
		"gpu":            slices.Concat(models, heavy, []string{"engine/dataset"}),
		"engine":         slices.Concat(models, heavy),
		"engine/stm/":    slices.Concat(devices, heavy, []string{"engine/smnn"}),
		"engine/smnn/":   slices.Concat(devices, heavy),

		"engine/dataset/read":    slices.Concat(models, devices, []string{"cpu", "engine/figure", "gorgonia.org"}),
		"engine/dataset/tensors": slices.Concat(models, devices, []string{"cpu", "engine/dataset/read"}),
		"engine/mpi":             slices.Concat(models, devices, heavy, []string{"cpu"}),
		"engine/figure":          slices.Concat(devices, []string{"engine/dataset/read", "gorgonia.org"}),
		"engine/layer":           slices.Concat(devices, []string{"engine/smnn", "engine/figure", "engine/dataset/read"}),
	}
	all := linked(t)
	for rule, forbidden := range rules {
		if len(all[strings.TrimSuffix(rule, "/")]) == 0 {
			t.Errorf("%s was not listed", rule)
		}
		for path, dependencies := range all {
			for _, dependency := range dependencies {
				if (path == rule || strings.HasSuffix(rule, "/") && strings.HasPrefix(path+"/", rule)) && within(dependency, forbidden...) {
					t.Errorf("%s links %s", path, dependency)
				}
			}
		}
	}
	for path, dependencies := range all {
		if slices.Contains(dependencies, "gorgonia.org/gorgonia") && !within(path, "engine/layer") {
			t.Errorf("%s links gorgonia's graph engine, which only the layer may", path)
		}
		if within(path, "internal") && path != "internal/benchmark" && slices.Contains(dependencies, "engine/stm") {
			t.Errorf("%s links the models, which are above it", path)
		}
	}
}
