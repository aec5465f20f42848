package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	example = regexp.MustCompile("(?ms)^```(sh|go)\n(.*?)^```$")
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	// notInAnchor is what a heading loses when it becomes an anchor.
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func page(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func run(t *testing.T, folder, program string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}

// runCommands runs a shell example's lines with the built program.
func runCommands(t *testing.T, folder, topolearn, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		command, _, _ := strings.Cut(line, "#")
		command = strings.TrimSpace(command)
		if command == "go test ./..." || command == "go install ./cmd/topolearn" {
			continue
		}
		args, ok := strings.CutPrefix(strings.TrimPrefix(command, "go run ./cmd/"), "topolearn ")
		if !ok {
			t.Fatalf("cannot run %q", line)
		}
		run(t, folder, topolearn, strings.Fields(args)...)
	}
}

func TestTheFirstExamplesRun(t *testing.T) {
	folder := t.TempDir()
	topolearn, program, source := filepath.Join(folder, "topolearn.exe"), filepath.Join(folder, "example.exe"), filepath.Join(folder, "main.go")
	run(t, ".", "go", "build", "-o", topolearn, "../cmd/topolearn")
	// The README's examples use what the demo in Getting started writes, and quote its programs.
	var programs string
	for _, path := range []string{"getting-started.md", "../README.md"} {
		ran := map[string]bool{}
		for _, block := range example.FindAllStringSubmatch(page(t, path), -1) {
			language, text := block[1], block[2]
			ran[language] = true
			switch {
			case language == "sh":
				runCommands(t, folder, topolearn, text)
			case strings.HasPrefix(text, "package main"):
				if err := os.WriteFile(source, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
				run(t, ".", "go", "build", "-o", program, source)
				run(t, folder, program)
				programs += text
			default:
				for line := range strings.Lines(text) {
					if !strings.Contains(programs, line) {
						t.Errorf("%s: no whole program has the line %q", path, line)
					}
				}
			}
		}
		if !ran["sh"] || !ran["go"] {
			t.Errorf("%s: found only these examples: %v", path, ran)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range append(pages, "../README.md", "../CHANGELOG.md") {
		for _, found := range link.FindAllStringSubmatch(page(t, path), -1) {
			target := path
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			if _, err := os.Stat(target); err != nil || found[2] != "" && !hasAnchor(page(t, target), found[2]) {
				t.Errorf("%s: %s leads nowhere", path, found[0])
			}
		}
	}
}

func hasAnchor(text, anchor string) bool {
	for _, found := range heading.FindAllStringSubmatch(text, -1) {
		if strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
