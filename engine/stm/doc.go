// Package stm trains topological maps: k-means, self-organising maps (SOM),
// learning vector quantisation (LVQ) and the supervised topological maps (STM)
// of Mannella's paper.
//
// A map is a set of units, each with a prototype in the data's space. A row's
// winner is the unit with the nearest prototype. Training repeats two steps:
// find the winners, then move each prototype towards the rows, weighted by an
// operator h. The four kinds differ in that operator alone:
//
//	KMeans  1 at the winner
//	SOM     φ, a Gaussian of the grid distance from the winner
//	STM     φ·ψ, where ψ is a Gaussian of the grid distance from the row's anchor
//	LVQ     positive at a unit of the row's class, negative at another's
//
// [Fit] trains any of them, or an [Operator] of your own, and the zero [Config]
// is a good start: an STM for labelled rows and a SOM for the rest. The [Model]
// predicts rows ([Model.Predict], [Model.PredictRow], [Model.Explain]), scores
// them ([Model.Evaluate]), turns any point of its grid into data
// ([Model.Generate]), and groups its units ([Model.SegmentBy], [Model.ChooseSegments],
// [Model.Assess], [Model.Profile]).
// [Model.Monitor] says how later rows have drifted, and [Model.Update] learns from them.
//
// The same rows and settings give the same model, byte for byte, whatever the
// threads, the kernels or the device.
package stm
