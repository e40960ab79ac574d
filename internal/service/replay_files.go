package service

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
	"attest/internal/replay"
)

const maxReplayFiles = 1000

// A ReplayFile is a file of candles or of funding rates, and its coin as the owner typed it.
type ReplayFile struct {
	Coin string `json:"coin"`
	Path string `json:"path"`
}

func readReplayFiles(a *api.Arguments, spec NewReplay) (files []replay.File) {
	switch {
	case len(spec.Files) == 0 || len(spec.Files) > maxReplayFiles:
		a.Fail("A replay account takes from 1 to %d files of candles.", maxReplayFiles)
	case len(spec.Funding) > maxReplayFiles:
		a.Fail("A replay account takes up to %d files of funding.", maxReplayFiles)
	case len(spec.Funding) > 0 && a.Market() != account.Perps:
		a.Fail("Only perpetuals have funding. Add --market perps, or leave out --funding.")
	}
	for _, given := range spec.Files {
		file := readReplayFile(a, given)
		checkBundleInName(a, file)
		files = append(files, file)
	}
	for _, given := range spec.Funding {
		file := readReplayFile(a, given)
		if !slices.ContainsFunc(files, func(other replay.File) bool { return other.Symbol == file.Symbol }) {
			a.Fail("--funding names %s, which has no candles. Add --replay %[1]s=FILE, or leave it out.",
				file.Symbol.Coin())
		}
		file.IsFunding = true
		files = append(files, file)
	}
	return files
}

// readReplayFile takes a name such as 1000PEPE to say what the file counts in.
func readReplayFile(a *api.Arguments, given ReplayFile) replay.File {
	if bundle := bundleNamed(a.Market(), given.Coin); bundle != nil {
		return replay.File{Symbol: a.ParseSymbol(bundle.Coin), Path: given.Path, Zeros: int8(bundle.Zeros)}
	}
	return replay.File{Symbol: a.ParseSymbol(given.Coin), Path: given.Path}
}

// checkBundleInName refuses a file whose name says that it counts its coin otherwise than the owner did.
func checkBundleInName(a *api.Arguments, file replay.File) {
	name := filepath.Base(file.Path)
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }) {
		bundle := bundleNamed(a.Market(), word)
		if bundle != nil && bundle.Coin == file.Symbol.Coin() && bundle.Zeros != int32(file.Zeros) {
			a.Fail("By its name, %.100q has prices for lots of 1%s %s. Give it as --replay 1%[2]s%[3]s=FILE to have "+
				"them converted. If they are not, rename the file.",
				name, strings.Repeat("0", int(bundle.Zeros)), bundle.Coin)
		}
	}
}

// bundleNamed is nil unless the text names a contract for many coins at once.
func bundleNamed(m account.Market, text string) *market.Bundle {
	_, err := market.ParseSymbolOf(m, text)
	bundle, _ := errors.AsType[*market.Bundle](err)
	return bundle
}
