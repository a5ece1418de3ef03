// Package models embeds the built-in bundles.
package models

import "embed"

// Builtin holds builtin/*.amb.
//
//go:embed builtin
var Builtin embed.FS
