package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strconv"

	"github.com/topolearn/topolearn/engine/model"
)

// printScores is print for a result that holds some scores, given in the order of its
// fields. Any of them may be nil.
func (a *app) printScores(result any, text func(*page), scores ...*model.Scores) error {
	if !a.json {
		return a.print(result, text)
	}
	a.log.clearBar()
	return writeScoresJSON(a.out, result, scores)
}

// writeScoresJSON writes what encoding/json would, but the confusion tables a row at a time:
// that package holds all its output in memory, and 4,000 classes have 16 million cells.
func writeScoresJSON(out io.Writer, result any, scores []*model.Scores) error {
	// Users' text cannot be taken for this, as its quotes are escaped.
	const key, emptied = `"confusion":`, `"confusion":null`
	var tables [][][]int
	for _, s := range scores {
		if s != nil && s.Classification != nil {
			table := s.Confusion
			tables = append(tables, table)
			s.Confusion = nil
			defer func() { s.Confusion = table }()
		}
	}
	rest, err := json.Marshal(result)
	if err != nil {
		return err
	}
	// The writer keeps its error for Flush.
	w := bufio.NewWriter(out)
	for _, table := range tables {
		var before []byte
		before, rest, _ = bytes.Cut(rest, []byte(emptied))
		_, _ = w.Write(before)
		_, _ = w.WriteString(key)
		writeCounts(w, table)
	}
	_, _ = w.Write(append(rest, '\n'))
	return w.Flush()
}

func writeCounts(w *bufio.Writer, table [][]int) {
	var line []byte
	opening := byte('[')
	for _, counts := range table {
		line = append(line[:0], opening, '[')
		for _, count := range counts {
			line = append(strconv.AppendInt(line, int64(count), 10), ',')
		}
		line[len(line)-1] = ']'
		_, _ = w.Write(line)
		opening = ','
	}
	_ = w.WriteByte(']')
}
