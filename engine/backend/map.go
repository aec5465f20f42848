package backend

import "context"

// MapSpec describes the rows and the size of a map. Every count is at least 1.
type MapSpec struct {
	Source Source
	// OnePass, if set, gives the rows of Source, perhaps more cheaply, to a session that
	// reads them once to keep a copy. One goroutine calls either of them at a time.
	OnePass       Source
	Rows, Columns int
	// ByteOffsets, one whole number a column, says that chunks hold Bytes.
	ByteOffsets []float32
	Units       int
	// Groups is the number of groups (classes) that rows are summed by.
	Groups int
	// UnitGroups gives each unit a group, for scopes other than AllUnits.
	UnitGroups []int32
	// FixedPoint says how values are summed. A session that never calls
	// Accumulate may leave it empty.
	FixedPoint FixedPoint
	// HostMemory, unless 0, is the bytes of the host's memory that the session
	// may keep beyond what grows with the map alone. The rows may then be too
	// many to keep anything for each, and Source may read each chunk from a file.
	HostMemory int64
	// CacheMemory, unless 0, is the most bytes of the host's memory that the session
	// may spend on what only saves time, such as bounds for each row.
	CacheMemory int64
	// Passes is about how many times all the rows will be searched; 0 is once.
	// Like HostSteps and Spreads, it only helps to choose a device or a search, and never limits a session.
	Passes int
	// HostSteps says that the caller moves the prototypes itself, and asks only
	// for winners, mostly of a few rows at a time.
	HostSteps bool
	// LastingChunks says that Source's chunks stay valid for as long as the session,
	// as those of Resident do. Several cards can then copy theirs side by side.
	LastingChunks bool
	// Spreads says that Update will spread the sums over a grid. Neighbouring
	// prototypes then stay close, and all of them move in every epoch.
	Spreads bool
	// Measure is the distance, and Weighted says that chunks have Weights. A backend
	// whose Capabilities lack MeasuresMaps is given neither.
	Measure  Measure
	Weighted bool
	// Sparse says that chunks hold [SparseRows], whose Measure is the zero value. This too needs MeasuresMaps.
	Sparse bool
}

// IsPlain reports whether the spec has only what every backend supports.
func (s MapSpec) IsPlain() bool { return s.Measure == Measure{} && !s.Weighted && !s.Sparse }

// NoticeOfCPU tells a user why a spec that is not plain stays off a device.
func (s MapSpec) NoticeOfCPU(device string) string {
	lacking := "row weights"
	switch {
	case s.Measure.Manhattan:
		lacking = "Manhattan distance"
	case s.Measure.Gaps != nil:
		lacking = "rows with gaps"
	case s.Sparse:
		lacking = "sparse rows"
	}
	return "the map runs on the cpu, since " + device + " has no kernels for " + lacking
}

// Planes returns how many rows of totals a cell of the sums has: one for each limb and,
// with gaps, one more that counts the rows which lack each column.
func (s MapSpec) Planes() int {
	if s.Measure.Gaps != nil {
		return s.FixedPoint.Limbs + 1
	}
	return s.FixedPoint.Limbs
}

// FixedPoint turns a value v of column j, times its row's weight if any, into Limbs
// integers, each summed on its own. With s = Scales[j], a power of two, limb 0 is v·s
// rounded half to even; each later limb is what the limbs before it left, times 2^Bits,
// rounded alike. A limb is at most 2^Bits in size, and Bits at most 50.
//
// A sum reads back from its last limb to its first, in float64:
// total = total·2^-Bits + float64(limb), and then total/s.
type FixedPoint struct {
	Scales      []float64
	Limbs, Bits int
}

// Scope limits the units that a row may choose from. A row whose scope holds
// no unit chooses from all of them.
type Scope int

// The scopes compare the row's group with MapSpec.UnitGroups.
const (
	AllUnits Scope = iota
	OwnGroup
	OtherGroups
)

// MapSession holds a map's rows, prototypes and sums on a device. Prototypes
// are Units x Columns, finite, and must be set before any other step.
//
// The squared distance is defined to the bit. In float64, with no fused
// operation, d = x[j] - w[j] and d·d is added to partial sum j mod 8, in order
// of j; the result is ((s0+s4)+(s2+s6)) + ((s1+s5)+(s3+s7)). A row's winner is
// the unit in scope of least distance, and the lowest such unit.
type MapSession interface {
	SetPrototypes(prototypes []float32) error
	Prototypes(dst []float32) error
	// Assign finds winners and leaves the sums alone.
	Assign(ctx context.Context, search Search) error
	// Accumulate finds every row's winner and makes the sums those of the rows
	// by (group, winner). It returns how many rows have another winner than at
	// the last call: all of them at the first, or if HostMemory left no room to
	// remember. After an error the sums are undefined.
	Accumulate(ctx context.Context, scope Scope) (moved int, err error)
	// Sums returns a copy of what Accumulate left.
	Sums() (Sums, error)
	// Update moves the prototypes by the batch step of an operator.
	Update(ctx context.Context, operator Operator) (Step, error)
	Close() error
}

// SumSharer is a MapSession whose sums lie in the host's memory, where they can
// be read and replaced without a copy. Several machines pool their sums through it.
type SumSharer interface {
	MapSession
	// LendSums is Sums with no Totals. Instead totals[i] holds those of
	// sums.Cells[i], read-only and valid until the session's next step.
	LendSums() (sums Sums, totals [][]int64)
	// FillSums replaces the sums, for Update to use until the next Accumulate.
	// It takes the Cells and Counts of sums, and calls fill for each i in turn to
	// write every total of sums.Cells[i].
	FillSums(sums Sums, fill func(i int, totals []int64))
}

// Search says which rows to assign and where their results go. Each result
// has one entry a row; those other than Winners are skipped when nil.
type Search struct {
	// Rows is a batch of row numbers, in any order; nil is every row.
	Rows  []int
	Scope Scope

	Winners []int32
	// RunnersUp receives the winner among the other units in scope, or -1.
	RunnersUp []int32
	// Distances receives the squared distance to the winner.
	Distances []float64
}

// Sums holds the cells that have rows. A cell is group·Units + winner.
type Sums struct {
	// Cells is ascending.
	Cells []int
	// Counts holds the rows in each cell, each as many times as it weighs.
	Counts []int64
	// Totals is len(Cells) x Planes x Columns.
	Totals []int64
}
