package claims

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"attest/internal/account"
)

//go:embed words/*.yaml
var wordFiles embed.FS

// baseTable is the language whose words count in every other, since replies in
// any language borrow "P&L" and "cash".
const baseTable = "words/en.yaml"

// A wordTable is one language's file. Lists are separated by commas.
type wordTable struct {
	DecimalComma bool `yaml:"decimal_comma"`
	// Roles maps one or more role names to the phrases that play them.
	Roles map[string]string `yaml:"roles"`
	// Perps is Roles for a perps account. A phrase in it loses the roles that it has elsewhere,
	// so one under the key "" is read word by word.
	Perps map[string]string `yaml:"perps"`
	// Stocks is the same for a stocks account.
	Stocks map[string]string `yaml:"stocks"`
	// Scales maps a power of ten to the words that multiply a number by it.
	Scales map[int32]string `yaml:"scales"`
	// Coins maps a ticker to the coin's names.
	Coins map[string]string `yaml:"coins"`
	// Sides maps buy and sell to the words that name such an order.
	Sides map[account.Side]string `yaml:"sides"`
	// Tickers are words that, written in capitals, are tickers instead.
	Tickers string `yaml:"tickers"`
}

// A sense is what a phrase means in one language.
type sense struct {
	roles
	// power is set for a word that multiplies a number, such as "million".
	power  int32
	ticker string
	side   account.Side
}

// A phrase is a node of the tree of all known phrases, one word to an edge.
type phrase struct {
	next map[string]*phrase
	// senses has an entry for each language, or is nil if no phrase ends here.
	senses []sense
}

// A lexicon holds every language, as it is spoken of one market. The base language is number 0.
type lexicon struct {
	market  account.Market
	root    phrase
	tables  []wordTable
	tickers []string
}

var lexicons = map[account.Market]func() (*lexicon, error){
	account.Spot: onFirstUse(account.Spot), account.Perps: onFirstUse(account.Perps),
	account.Stocks: onFirstUse(account.Stocks),
}

func onFirstUse(m account.Market) func() (*lexicon, error) {
	return sync.OnceValues(func() (*lexicon, error) { return readLexicon(wordFiles, m) })
}

func readLexicon(files fs.FS, m account.Market) (*lexicon, error) {
	names, err := fs.Glob(files, "words/*.yaml")
	if err != nil {
		return nil, err
	}
	names = slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == baseTable }), 0, baseTable)
	lex := &lexicon{market: m, tables: make([]wordTable, len(names))}
	for language, name := range names {
		if err := lex.read(files, name, language); err != nil {
			return nil, fmt.Errorf("word table %s: %w", name, err)
		}
	}
	return lex, nil
}

func (lex *lexicon) read(files fs.FS, name string, language int) error {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	table := &lex.tables[language]
	if err := yaml.Unmarshal(data, table); err != nil {
		return err
	}
	if err := lex.defineRoles(table.Roles, language); err != nil {
		return err
	}
	for scale, list := range table.Scales {
		lex.define(list, language, func(s *sense) { s.power = scale })
	}
	for ticker, list := range table.Coins {
		lex.define(list, language, func(s *sense) { s.roles, s.ticker = coin, ticker })
	}
	for side, list := range table.Sides {
		lex.define(list, language, func(s *sense) { s.roles, s.side = s.with(dealing), side })
	}
	lex.tickers = append(lex.tickers, strings.Fields(strings.ReplaceAll(table.Tickers, ",", " "))...)
	var ofMarket map[string]string
	switch lex.market {
	case account.Perps:
		ofMarket = table.Perps
	case account.Stocks:
		ofMarket = table.Stocks
	}
	for _, list := range ofMarket {
		lex.define(list, language, func(s *sense) { *s = sense{} })
	}
	return lex.defineRoles(ofMarket, language)
}

func (lex *lexicon) defineRoles(lists map[string]string, language int) error {
	for key, list := range lists {
		var played roles
		for name := range strings.FieldsSeq(key) {
			if roleNamed[name] == none {
				return fmt.Errorf("there is no role %q", name)
			}
			played = played.with(roleNamed[name], implied[roleNamed[name]])
		}
		lex.define(list, language, func(s *sense) { s.roles = s.with(played) })
	}
	return nil
}

func (lex *lexicon) define(list string, language int, set func(*sense)) {
	var words []token
	for text := range strings.SplitSeq(list, ",") {
		node := &lex.root
		text = strings.TrimSpace(text)
		words = scan(words[:0], text, span{0, len(text)})
		for _, word := range words {
			if node.next == nil {
				node.next = map[string]*phrase{}
			}
			if node.next[word.text] == nil {
				node.next[word.text] = &phrase{}
			}
			node = node.next[word.text]
		}
		if node.senses == nil {
			node.senses = make([]sense, len(lex.tables))
		}
		set(&node.senses[language])
	}
}

// longest returns the sense of the longest phrase that the words begin with,
// and its length. An unknown word has no sense and length 1.
func (lex *lexicon) longest(words []token, language int) (found sense, length int) {
	length = 1
	node := &lex.root
	for i := range words {
		if node = node.next[words[i].text]; node == nil {
			break
		}
		switch {
		case node.senses == nil:
		case node.senses[language] != sense{}:
			found, length = node.senses[language], i+1
		case node.senses[0] != sense{}:
			found, length = node.senses[0], i+1
		}
	}
	return found, length
}

// vote counts a phrase for the languages that have it, the more the fewer they
// are. Signs and what other languages borrow from the base say nothing.
func (p *phrase) vote(votes []int) {
	if p.senses == nil || p.senses[0].has(nouns, portfolio, currency, percent, coin, about, equals, at, to) {
		return
	}
	weight := len(votes) + 1
	for _, s := range p.senses {
		if s.roles != none {
			weight--
		}
	}
	for language, s := range p.senses {
		if s.roles != none {
			votes[language] += weight
		}
	}
}

// elect adds a line's votes to those of the text before, which count half, and
// returns the language with the most.
func (lex *lexicon) elect(words []token, votes []int) int {
	for language := range votes {
		votes[language] -= votes[language] / 2
	}
	for i := range words {
		for node, j := &lex.root, i; j < len(words) && words[j].roles == none; j++ {
			if node = node.next[words[j].text]; node == nil {
				break
			}
			node.vote(votes)
		}
	}
	return slices.Index(votes, slices.Max(votes))
}
