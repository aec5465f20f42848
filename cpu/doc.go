// Package cpu is the backend that every machine has. It searches on all cores
// with AVX-512, AVX2 or NEON kernels, chosen at run time, and with gonum elsewhere.
// Threads and kernels change the time that a model takes, never its bytes.
//
// Models use it when their Config names no backend, so it is only needed to
// limit them:
//
//	device, err := cpu.New(cpu.Options{Threads: 2})
//
// # How the search is fast
//
// Each pass takes the cheapest of these searches, by the data's shape and a trial on 64
// rows. All find the same winners, since near ties are settled in float64.
//
//   - The lineup is for few units or few columns. Sixteen rows lie across the lanes, and
//     one kernel finds each row's two nearest units without storing a score. Two or three
//     very wide units are measured row by row instead.
//   - The projected sketch is for wide rows that lie near a few directions, such as images.
//     Rows and prototypes shrink to 64 int16 values: 63 main axes and the length that those
//     miss. Distances between sketches are lower bounds, so few units need theirs in full.
//   - The whole sketch is for other wide rows, such as embeddings. Every column becomes an
//     int16, whose products are exact and faster than float32's.
//   - Boxes are for hundreds of units and up to six columns. Rows are sorted once into
//     small boxes, and each pass lists the few units that can win in each box.
//   - A float32 product with an error bound takes near ties, runners-up and the rest.
//
// Two kinds of bound are carried between epochs, and loosened by how far the prototypes
// have moved. With a lineup, a row keeps its winner's lead over the next unit, in 8 bytes,
// and skips the search until that is used up (Hamerly). With a sketch and no grid, it keeps
// a bound for each group of eight units (Yinyang), which takes 2 bytes for each value of
// the sketch and half a byte for each unit.
//
// Sketches and bounds are kept only where the memory limit has room, and rows that stream
// from a file keep nothing. With AVX-512 VNNI, only large maps carry groups' bounds. arm64 carries no bounds.
//
// Between two epochs a model asks for the winners of a few hundred rows. On a small table the
// session then finds every row's, and the next epoch only looks them up.
//
// After the first epoch, only rows whose winner changed touch the sums. A square grid's
// neighbourhood is applied one axis at a time.
package cpu
