// Package backendtest is the one suite that every backend passes. It compares
// a device with slow float64 references: maps to the bit, networks to 1e-9.
//
//	func TestConformance(t *testing.T) { backendtest.Run(t, device) }
package backendtest
