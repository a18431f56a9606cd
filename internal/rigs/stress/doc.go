// Package stress holds the tests that drive the built programs past their
// limits and through faults, on loopback and under a cap on memory. They read
// /proc, so they run on Linux only. docs/testing.md describes them.
package stress
