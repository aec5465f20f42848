// Package rows holds a map's prepared rows, so that training need not know where
// they are or what form they have.
//
// A [Space] leads from a user's row to the float32 values that a backend takes, and
// a [Table] holds such rows in memory, as floats or as the dataset's own bytes. A
// [Set] is all the training rows: in memory or in a file, in one process or shared
// among ranks. Its [Session] searches and sums them on a backend.
//
// With ranks, every rank must call each method that takes a context, and all get
// the same result. A row's index counts within one rank's share, and its number
// within the whole set.
package rows
