// Package version names this build of attest.
package version

// Number is the release that this source builds.
const Number = "2.0.0"
