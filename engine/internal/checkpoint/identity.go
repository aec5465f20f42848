package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

const rowsPerTask = 512

// fingerprint tells one set of training rows from another, whatever their files
// are called and however they are shared.
type fingerprint struct {
	Rows    int              `json:"rows"`
	Columns []dataset.Column `json:"columns"`
	Classes []string         `json:"classes"`
	// Values and Labels are sums of a hash of each row's, and of its number.
	Values uint64 `json:"values,string"`
	Labels uint64 `json:"labels,string"`
}

func fingerprintOf(ctx context.Context, data *dataset.Large, threads int) (fingerprint, error) {
	var values, labels atomic.Uint64
	above := 0
	// Sparse rows that could be expanded keep the fingerprint that the first release gave them.
	listed := data.CheckExpansion("", "") != nil
	table := crc32.MakeTable(crc32.Castagnoli)
	for part, err := range data.Parts() {
		if err != nil {
			return fingerprint{}, err
		}
		err = parallel.Blocks(ctx, threads, part.Len(), rowsPerTask, func(_, first, end int) {
			var row []float64
			var ofValues, ofLabels uint64
			for i := first; i < end; i++ {
				row = valuesOf(row, part, i, listed)
				for _, column := range part.AnchorValues() {
					row = append(row, column.Values[i])
				}
				for _, column := range [][]float64{part.TargetValues(), part.RowWeights(), part.Groups()} {
					if column != nil {
						row = append(row, column[i])
					}
				}
				ofNumber := exact.Random(0).Fork(data.Number(above + i))
				ofValues += ofNumber.Hash(int(crc32.Checksum(buffer.Bytes(row), table)))
				ofLabels += ofNumber.Hash(part.Class(i))
			}
			values.Add(ofValues)
			labels.Add(ofLabels)
		})
		above += part.Len()
		if err != nil {
			return fingerprint{}, err
		}
	}
	sums := []uint64{values.Load(), labels.Load()}
	err := collective.Add(ctx, data.Options().Ranks, sums)
	return fingerprint{data.Len(), data.Outline().Schema().Columns, data.Outline().Classes(), sums[0], sums[1]}, err
}

// valuesOf returns what stands for row i, in dst if that has room. For a listed row that is its values, then their indices.
func valuesOf(dst []float64, part *dataset.Dataset, i int, listed bool) []float64 {
	if !listed {
		return part.Row(dst, i)
	}
	indices, values := part.SparseRow(dst, i)
	for _, j := range indices {
		values = append(values, float64(j))
	}
	return values
}

func (saved fingerprint) compare(now fingerprint) error {
	was, is := dataset.Schema{Columns: saved.Columns}.Names(), dataset.Schema{Columns: now.Columns}.Names()
	var difference string
	switch {
	case saved.Rows != now.Rows:
		difference = fmt.Sprintf("it has %d training rows, and these are %d", saved.Rows, now.Rows)
	case !slices.Equal(was, is):
		difference = fmt.Sprintf("its columns are %s, and these are %s", quote.List(was...), quote.List(is...))
	case !slices.Equal(slices.Sorted(slices.Values(saved.Classes)), slices.Sorted(slices.Values(now.Classes))):
		difference = "the classes differ"
	case !slices.Equal(saved.Classes, now.Classes):
		return errors.New("an earlier release made it, and sorted the classes another way: finish the run with that release, or start afresh")
	case saved.Values != now.Values:
		difference = "the rows' values or order differ"
	case saved.Labels != now.Labels:
		difference = "the rows' labels differ"
	default:
		return nil
	}
	return errors.New("it was made from other data: " + difference + ": give the same files, holdout and seed, or start afresh")
}

func compareSettings(saved, now json.RawMessage) error {
	differences := differencesIn("", saved, now)
	if differences == nil {
		return nil
	}
	return fmt.Errorf("it was made with other settings: %s: repeat the first command, or start afresh", strings.Join(differences, "; "))
}

// differencesIn names the fields in which two JSON values differ.
func differencesIn(name string, saved, now json.RawMessage) (differences []string) {
	if bytes.Equal(saved, now) {
		return nil
	}
	var was, is map[string]json.RawMessage
	if json.Unmarshal(saved, &was) != nil || json.Unmarshal(now, &is) != nil || was == nil || is == nil || name == "anchors" {
		return []string{fmt.Sprintf("%s was %s and is %s", strings.ReplaceAll(name, "_", " "), shown(saved), shown(now))}
	}
	fields := maps.Clone(was)
	maps.Copy(fields, is)
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		differences = append(differences, differencesIn(strings.TrimSpace(name+" "+field), was[field], is[field])...)
	}
	return differences
}

func shown(value json.RawMessage) string {
	const longest = 40
	switch text := []rune(string(value)); {
	case value == nil:
		return "not set"
	case len(text) > longest:
		return string(text[:longest]) + "…"
	}
	return string(value)
}
