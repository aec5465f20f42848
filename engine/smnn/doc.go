// Package smnn trains simplicial map neural networks: models that give a row
// its class or its number by blending a few training rows, and so can always say which.
//
// A network has a support of labelled points, its vertices, and a weight for
// each vertex and class. A row gets coordinates ξ on the corners of one Delaunay
// simplex of the support, and the probabilities softmax(ξ·P), or the number ξ·P:
//
//	model, err := smnn.Fit(ctx, data, smnn.Config{})
//	prediction, err := model.PredictRow(row)
//	explanation, err := model.Explain(row)
//
// Coordinates are found on the CPU in float64. Products and gradients run on a
// backend. A model holds its support's rows, so share it only as you would them.
//
// The network is that of Paluzo-Hidalgo, Gonzalez-Diaz and Gutiérrez-Naranjo,
// "Trainable and explainable simplicial map neural networks", Information
// Sciences 667 (2024) 120474. [Paper] follows it to the letter; the default,
// [Local], also works where most rows lie outside the support's hull.
package smnn
