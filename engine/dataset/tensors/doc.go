// Package tensors makes a dataset of a gorgonia tensor. It is apart from package
// dataset so that other programs do not link gorgonia.
//
//	images := tensor.New(tensor.WithShape(60000, 28, 28), tensor.WithBacking(pixels))
//	data, err := tensors.Dataset(images, dataset.Description{Labels: labels})
package tensors
