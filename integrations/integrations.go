// Package integrations embeds the plugins that attest installs into agent hosts.
// It stands here because a package can embed only what lies beneath it.
package integrations

import "embed"

// Files holds the Hermes plugin, in the folder "hermes", and those for OpenClaw and OpenCode, in "node".
//
//go:embed hermes/*.py hermes/*.yaml hermes/*.json hermes/*.md node/*.js
var Files embed.FS
