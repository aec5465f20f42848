// Package browsertest opens reports in headless Chromium and Firefox, and compares
// what they show with what the program prints. It has only tests.
package browsertest
