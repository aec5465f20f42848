// Package dataset holds rows in memory, with the roles of their columns.
//
// Package read makes a Dataset from a file. From Go values, use [New] or
// [FromMatrix]:
//
//	data, err := dataset.New([]float64{0, 1, 2, 3}, 2, dataset.Description{Labels: []string{"a", "b"}})
//
// [NewSparse] takes compressed sparse rows, and holds none of their zeros.
//
// A dataset keeps its source's number type and units. Scaling belongs to the
// model, which learns it from the training rows as a [Preparation] says, and
// applies it again to every later row.
//
// For rows that memory cannot hold, or that several machines share, [LoadLarge]
// makes a [Large], which each model package's FitLarge takes.
package dataset
