// Package hosts tests attest inside the real hosts, against a scripted model.
package hosts
