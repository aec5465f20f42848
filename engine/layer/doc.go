// Package layer puts a topological map on top of a gorgonia network, so that
// one solver trains both.
//
// To have a network made, trained and saved with the map, set [stm.Config.Encoder],
// and set Config.Trainer to [Trainer]. The rest of this is for a network of your own.
//
// For codes x and prototypes w, the map's loss is
//
//	E = ½ Σᵢ Σⱼ hᵢⱼ·|xᵢ - wⱼ|²
//
// where h is the operator of a k-means, a SOM or an STM, from package stm. As in
// the STM paper, h is held fixed while differentiating:
//
//	∂E/∂wⱼ = Σᵢ hᵢⱼ·(wⱼ - xᵢ)      ∂E/∂xᵢ = Σⱼ hᵢⱼ·(xᵢ - wⱼ)
//
// so a plain gradient step on the prototypes is the map's own online step.
//
// Fit a map to some codes, give it to [New], add [Layer.Loss] to your cost and
// [Layer.Prototypes] to your weights, and call [Layer.Model] when done. The loss
// alone is least when every code is the same, so the cost needs a term that
// keeps them apart. [BLAS] makes gorgonia's matrix products faster.
package layer
