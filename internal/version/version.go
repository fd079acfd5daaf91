// Package version holds salpack's version.
package version

// Salpack is the version. It is part of every plan, so it must change whenever the same input gives other bytes.
const Salpack = "0.3.0"
