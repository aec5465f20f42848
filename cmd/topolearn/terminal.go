package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// harmless replaces a character that would move a terminal's cursor, change its
// state, or reorder the text round it.
func harmless(r rune) rune {
	switch {
	case r == '\t' || r == '\n' || r == '\r':
		return ' '
	case unicode.IsControl(r) || overridesDirection(r):
		return unicode.ReplacementChar
	}
	return r
}

// overridesDirection leaves out the plain marks of direction, which Arabic and Hebrew text needs.
func overridesDirection(r rune) bool {
	return r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// harmlessLine also replaces bytes that are not UTF-8, which some terminals take for controls.
func harmlessLine(text string) string { return strings.Map(harmless, text) }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// standardOutput makes CSV and JSON harmless on a terminal. In a pipe or a file
// they keep the data's own spelling.
func standardOutput() io.Writer {
	if !isTerminal(os.Stdout) {
		return os.Stdout
	}
	return transform.NewWriter(os.Stdout, runes.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return harmless(r)
	}))
}

// errorLog is standard error: lines of text, with a progress bar under them.
// Any goroutine may use it.
type errorLog struct {
	file *os.File

	lock sync.Mutex
	bar  *progressBar
	// ended says that the last words have been written.
	ended bool
}

func (l *errorLog) line(text string) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.write(text)
}

// lastWords writes why the program ends, unless that has been said.
func (l *errorLog) lastWords(lines ...string) {
	l.lock.Lock()
	defer l.lock.Unlock()
	for _, text := range lines {
		l.write(text)
	}
	l.ended = true
}

func (l *errorLog) write(text string) {
	if l.ended {
		return
	}
	l.bar.clear()
	// There is nowhere left to report a failure to report.
	_, _ = fmt.Fprintln(l.file, harmlessLine(asFlags.Replace(text)))
}

func (l *errorLog) clearBar() {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.bar.clear()
}
