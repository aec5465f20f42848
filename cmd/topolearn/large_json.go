package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"github.com/topolearn/topolearn/engine/model"
)

// largeJSON is a result with a list that may take tens of megabytes as JSON. It writes what
// encoding/json would, but that list an item at a time: the package holds all its output in memory.
type largeJSON interface {
	writeJSON(out io.Writer) error
}

// writeWithLists writes a result in which the fields called name have been set to nil.
// Each of lists, in order, writes the value of one such field in place of its null.
func writeWithLists(out io.Writer, result any, name string, lists ...func(*bufio.Writer) error) error {
	rest, err := json.Marshal(result)
	if err != nil {
		return err
	}
	// A user's text cannot match this key, since JSON escapes the quotes in it.
	key := `"` + name + `":`
	// The writer keeps its error for Flush.
	w := bufio.NewWriter(out)
	for _, writeList := range lists {
		var before []byte
		before, rest, _ = bytes.Cut(rest, []byte(key+"null"))
		_, _ = w.Write(before)
		_, _ = w.WriteString(key)
		if err := writeList(w); err != nil {
			return err
		}
	}
	_, _ = w.Write(append(rest, '\n'))
	return w.Flush()
}

func listOf[T any](items []T) func(*bufio.Writer) error {
	return func(w *bufio.Writer) error {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		_ = w.WriteByte('[')
		for at := range items {
			text.Reset()
			if at > 0 {
				text.WriteByte(',')
			}
			if err := encoder.Encode(&items[at]); err != nil {
				return err
			}
			_, _ = w.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
		}
		return w.WriteByte(']')
	}
}

// takeConfusion returns what writes the table of some scores, if they have one, and sets it to nil there.
func takeConfusion(scores *model.Scores) []func(*bufio.Writer) error {
	if scores.Classification == nil {
		return nil
	}
	table := scores.Confusion
	scores.Classification = new(*scores.Classification)
	scores.Confusion = nil
	return []func(*bufio.Writer) error{listOf(table)}
}

func (e evaluation) writeJSON(out io.Writer) error {
	tables := takeConfusion(&e.Scores)
	return writeWithLists(out, e, "confusion", tables...)
}

func (r trainResult) writeJSON(out io.Writer) error {
	tables := takeConfusion(&r.Train)
	if r.Holdout != nil {
		r.Holdout = new(*r.Holdout)
		tables = append(tables, takeConfusion(r.Holdout)...)
	}
	return writeWithLists(out, r, "confusion", tables...)
}

func (e smnnExplanation) writeJSON(out io.Writer) error {
	vertices := listOf(e.Vertices)
	e.Vertices = nil
	return writeWithLists(out, e, "vertices", vertices)
}
