// Package enginetest holds the tests that every kind of model must pass with its default settings.
package enginetest
