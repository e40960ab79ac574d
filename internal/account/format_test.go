package account_test

import (
	"encoding"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// shape lists the JSON paths of a type, each with its Go type.
func shape(path string, of reflect.Type) (lines string) {
	switch kind := of.Kind(); {
	case kind == reflect.Pointer:
		return shape(path, of.Elem())
	case kind == reflect.Slice, kind == reflect.Map:
		return shape(path+"[]", of.Elem())
	case of.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return path + " " + of.Name() + "\n"
	case kind != reflect.Struct:
		return path + " " + kind.String() + "\n"
	}
	for field := range of.Fields() {
		inner := path
		if field.Tag.Get("json") == "-" {
			continue
		}
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" || !field.Anonymous {
			inner += "." + name
		}
		lines += shape(inner, field.Type)
	}
	return lines
}

func expectShape(t *testing.T, file, got, remedy string) {
	t.Helper()
	if want, err := os.ReadFile("testdata/" + file); string(want) != got {
		t.Errorf("this differs from testdata/%s (%v). %s\n%s", file, err, remedy, got)
	}
}

func TestTheCachedStateChangesOnlyWithItsVersion(t *testing.T) {
	expectShape(t, fmt.Sprintf("state-%d.txt", account.StateVersion), shape("state", reflect.TypeFor[account.State]()),
		"Raise StateVersion, and rename the file to hold the new shape.")
}

func TestEventsChangeOnlyWithTheNewestFormat(t *testing.T) {
	var shapes strings.Builder
	for _, event := range []account.Event{
		account.Opened{}, account.Reset{}, account.Filled{}, account.Placed{}, account.Cancelled{},
		account.WrittenOff{}, account.DayStarted{}, account.Tripped{}, account.Resumed{},
	} {
		shapes.WriteString(shape(event.Kind(), reflect.TypeOf(event)))
		if event.Format() != 1 {
			t.Errorf("%s takes format %d though it uses nothing new", event.Kind(), event.Format())
		}
	}
	for _, event := range []account.Event{
		account.Amended{}, account.Trailed{}, account.Peaked{}, account.DrawdownTripped{}, account.Funded{},
		account.Split{}, account.Dividend{},
	} {
		shapes.WriteString(shape(event.Kind(), reflect.TypeOf(event)))
	}
	expectShape(t, fmt.Sprintf("events-%d.txt", account.NewestFormat), shapes.String(),
		"Raise NewestFormat, return it from Format where the new field is set, and add a file for it.")
}

// Were a new field forgotten by Format, the first release would be left to choke on it.
func TestEachFieldOfAnOrderTakesTheFormatThatHasIt(t *testing.T) {
	format1, err := os.ReadFile("testdata/events-1.txt")
	if err != nil {
		t.Fatal(err)
	}
	var visit func(path string, value reflect.Value)
	var placed account.Placed
	visit = func(path string, value reflect.Value) {
		for field, inner := range value.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			at := strings.TrimSuffix(path+"."+name, ".")
			sample, isLeaf := samples[field.Type.Kind()]
			switch field.Type {
			case reflect.TypeFor[money.Amount]():
				sample, isLeaf = "7", true
			case reflect.TypeFor[time.Time]():
				sample, isLeaf = "2026-03-02T12:00:00Z", true
			}
			if !isLeaf {
				visit(at, inner)
			} else if name != "-" {
				text, _ := json.Marshal(sample)
				err := json.Unmarshal(text, inner.Addr().Interface())
				if isOld := strings.Contains(string(format1), at+" "); err != nil || isOld != (placed.Format() == 1) {
					t.Errorf("%s gives format %d (%v)", at, placed.Format(), err)
				}
				inner.SetZero()
			}
		}
	}
	visit("placed", reflect.ValueOf(&placed).Elem())
}

var samples = map[reflect.Kind]any{
	reflect.Bool: true, reflect.String: "7", reflect.Int64: 7, reflect.Slice: []string{"7"},
}

func TestAStoredTimeIsReadAsStrictlyAsTheStandardLibraryDoes(t *testing.T) {
	for _, sound := range []string{`"2026-03-02T12:00:00Z"`, `"2026-03-02T12:00:00.125Z"`} {
		for i := range sound {
			for b := range 256 {
				text := []byte(sound)
				text[i] = byte(b)
				var got, want time.Time
				err, wantErr := account.DecodeStrictly(text, &got), json.Unmarshal(text, &want)
				if err == nil && (wantErr != nil || !got.Equal(want)) {
					t.Errorf("%q is read as %s", text, got)
				}
			}
		}
	}
}
