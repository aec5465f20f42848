package fcs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/internal/simd"
)

// mostCompensated bounds the time that inverting a matrix takes.
const mostCompensated = 1000

// spillover is a square matrix, row after row. Row i has the share of dye i's signal that each detector sees.
type spillover struct {
	channels []int
	shares   []float64
}

// spillover reads the keyword of FCS 3.1, or one that makers used before it. It does not
// read $COMP of FCS 3.0, which tells what the instrument has already taken off.
func (f *File) spillover() (spillover, error) {
	var s spillover
	text := cmp.Or(f.keywords["$SPILLOVER"], f.keywords["SPILL"], f.keywords["$SPILL"], f.keywords["SPILLOVER"])
	if text == "" || text == "0" {
		return s, errors.New("the file has no spillover matrix")
	}
	first, rest, _ := strings.Cut(strings.TrimSuffix(text, ","), ",")
	n, err := strconv.Atoi(strings.TrimSpace(first))
	if err == nil && n > mostCompensated {
		return s, fmt.Errorf("the spillover matrix has %d channels, and the limit is %d", n, mostCompensated)
	}
	if err != nil || n < 1 || strings.Count(rest, ",")+1 != n+n*n {
		return s, errors.New("the spillover matrix is not a count, that many names and a square of numbers")
	}
	fields := strings.Split(rest, ",")
	for _, name := range fields[:n] {
		j := f.channelCalled(strings.TrimSpace(name))
		if j < 0 || slices.Contains(s.channels, j) {
			return s, fmt.Errorf("the spillover matrix names %.60q, which is not the name of one channel", name)
		}
		s.channels = append(s.channels, j)
	}
	for _, field := range fields[n:] {
		share, ok := parseNumber(field)
		if !ok {
			return s, fmt.Errorf("the spillover matrix has %.40q for a number", field)
		}
		s.shares = append(s.shares, share)
	}
	return s, nil
}

// channelCalled finds a detector by its name, or by its number, as some writers give it. It is -1 for none or several.
func (f *File) channelCalled(name string) int {
	isCalled := func(c Channel) bool { return c.Detector == name }
	if j := slices.IndexFunc(f.Channels, isCalled); j >= 0 && !slices.ContainsFunc(f.Channels[j+1:], isCalled) {
		return j
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= len(f.Channels) {
		return number - 1
	}
	return -1
}

// Spills reports whether the file has a matrix by which some dye reaches another's detector.
func (f *File) Spills() bool {
	s, err := f.spillover()
	if err != nil {
		return false
	}
	for cell, share := range s.shares {
		if share != 0 && cell/len(s.channels) != cell%len(s.channels) {
			return true
		}
	}
	return false
}

// Compensation takes the spillover off events.
type Compensation struct {
	channels []int
	// inverse is that of the matrix. Its rows are padded to a length of stride, a whole number of vectors.
	inverse []float64
	stride  int
}

// Compensation returns that of the file's own matrix. An error says only what is wrong, not what to do.
func (f *File) Compensation() (*Compensation, error) {
	s, err := f.spillover()
	if err != nil {
		return nil, err
	}
	rows, ok := invert(s.shares, len(s.channels))
	if !ok {
		return nil, errors.New("the spillover matrix has no inverse")
	}
	const vector = 8
	c := &Compensation{channels: s.channels, stride: (len(rows) + vector - 1) / vector * vector}
	c.inverse = make([]float64, len(rows)*c.stride)
	for i, row := range rows {
		copy(c.inverse[i*c.stride:], row)
	}
	return c, nil
}

// invert is Gauss-Jordan elimination with partial pivoting. Unlike a library's, it
// gives the same bits on every processor, and so then does a map.
func invert(matrix []float64, n int) (inverse [][]float64, ok bool) {
	// A smaller pivot, beside the largest entry, is what rounding leaves of 0.
	const leastPivot = 1e-12
	largest := max(slices.Max(matrix), -slices.Min(matrix))
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, 2*n)
		copy(rows[i], matrix[i*n:][:n])
		rows[i][n+i] = 1
	}
	for j := range n {
		for i := j + 1; i < n; i++ {
			if math.Abs(rows[i][j]) > math.Abs(rows[j][j]) {
				rows[i], rows[j] = rows[j], rows[i]
			}
		}
		pivot := rows[j][j]
		if !(math.Abs(pivot) > leastPivot*largest) {
			return nil, false
		}
		for k := range rows[j] {
			rows[j][k] /= pivot
		}
		for i, row := range rows {
			if i != j {
				simd.Best().AddScaled(row, -row[j], rows[j])
			}
		}
	}
	for i := range rows {
		rows[i] = rows[i][n:]
	}
	return rows, !slices.ContainsFunc(slices.Concat(rows...), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

// compensator applies a compensation for one goroutine.
type compensator struct {
	*Compensation
	measured, dyes []float64
}

func (c *Compensation) newCompensator() *compensator {
	return &compensator{c, make([]float64, len(c.channels)), make([]float64, c.stride)}
}

// apply multiplies the event's channels, as a row, by the inverse.
func (c *compensator) apply(event []float64) {
	for k, j := range c.channels {
		c.measured[k] = event[j]
	}
	clear(c.dyes)
	simd.Best().Combine(c.dyes, c.measured, c.inverse, c.stride)
	for k, j := range c.channels {
		event[j] = c.dyes[k]
	}
}
