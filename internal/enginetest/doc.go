// Package enginetest has what the tests of the engine and the checks on large data share.
package enginetest
