// Package figure draws maps and simplicial map neural networks, and writes a
// report on them that a person can explore in a browser.
//
//	picture, err := figure.Plot(ctx, model, figure.Options{Kind: figure.UMatrix})
//	err = picture.Save("umatrix.svg")
//
// [Plot] draws a model, [Explanation] one row's answer, and [Sheet] and
// [Animate] the images that a map generates. [Report] writes the page.
//
// On every map, grid row 0 is at the top and grid column 0 at the left. No
// other package of the engine imports this one, so a program that only
// predicts links no fonts or drawing code.
package figure
