// Package mpi makes the processes of an Open MPI job the ranks that share a
// data set. It needs cgo and the build tag mpi; see docs/large-data.md.
//
// Each process calls [Start], gives the [Job] to dataset.LoadLarge, and trains
// with stm.FitLarge or smnn.FitLarge. All of them get the model.
//
// Every rank must reach [Job.Finish], with whatever error it met. That error then
// ends the call that the others are in or make next, so none waits for ever.
// example_test.go is a whole program.
//
// # What the ranks send
//
// Sums are integers, so their order cannot matter. Each of R ranks totals and updates one
// strip of the d columns. A cell is a (class, unit) pair that has rows, and L, the limbs of a
// sum, is 1 unless a column's values span a very wide range. In each epoch of a map with K
// units, a rank sends these bytes, of which none grows with the rows:
//
//	The cells and their counts  about 4·cells·(R-1)
//	Sums                        8·L·d·cells·(R-1)/R, or less for bytes, whose sums are packed
//	Prototypes                  4·K·d·(R-1)/R
//
// A streamed SMNN sends 16·vertices·(classes+1)·(R-1)/R for each batch. One that fits in
// memory takes at most 8 GiB of rows from each rank. Rows and coordinates travel in pieces,
// so MPI's limit of 2 GiB a call does not bind them.
//
// Every epoch waits for the slowest rank. Each rank also sets up the map and packs its
// sums, whatever its rows, so the quicker the search, the less a further rank gains.
package mpi
