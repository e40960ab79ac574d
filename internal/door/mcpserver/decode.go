package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	maxLineBytes = 16 << 20
	maxBatch     = 1000
	// maxNumericID is the largest id that the SDK, which reads it as a float, gives back unchanged.
	maxNumericID = 1<<53 - 1
)

// A rebuff is the answer to input that the server never gets to see.
type rebuff struct {
	Version string `json:"jsonrpc"`
	// ID is null if the input has none that can be read.
	ID    json.RawMessage `json:"id"`
	Error jsonrpc.Error   `json:"error"`
}

func rebuffWith(code int64, id json.RawMessage, format string, args ...any) *rebuff {
	return &rebuff{"2.0", id, jsonrpc.Error{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// split returns the messages of a line, which are several if it is a batch.
func split(line []byte) (messages []json.RawMessage, isBatch bool, bad *rebuff) {
	switch {
	case !utf8.Valid(line):
		return nil, false, rebuffWith(jsonrpc.CodeParseError, idOf(line), "The line is not valid UTF-8.")
	case !json.Valid(line):
		return nil, false, rebuffWith(jsonrpc.CodeParseError, idOf(line),
			"The line is not JSON, or is nested too deep. Send one JSON-RPC message on each line.")
	case line[0] != '[':
		return []json.RawMessage{line}, false, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	_, _ = decoder.Token() // The line is known to be a valid list.
	for decoder.More() && len(messages) <= maxBatch {
		var message json.RawMessage
		_ = decoder.Decode(&message)
		messages = append(messages, message)
	}
	if len(messages) == 0 || len(messages) > maxBatch {
		return nil, false, rebuffWith(jsonrpc.CodeInvalidRequest, nil, "A batch holds 1 to %d messages.", maxBatch)
	}
	return messages, true, nil
}

// decode returns neither a request nor a rebuff for a response: attest asks its host nothing,
// and an error sent in answer to an error could go back and forth for ever.
func decode(text json.RawMessage) (*jsonrpc.Request, *rebuff) {
	var fields struct{ ID, Method, Result, Error json.RawMessage }
	_ = json.Unmarshal(text, &fields) // What is no object has no fields.
	if fields.Method == nil && (fields.Result != nil || fields.Error != nil) {
		return nil, nil
	}
	message, err := jsonrpc.DecodeMessage(text)
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case err != nil || !isRequest || string(fields.Method) == "null":
		return nil, rebuffWith(jsonrpc.CodeInvalidRequest, idOf(text),
			`A request is an object with "jsonrpc": "2.0", an id and a method's name, nested up to 1,000 deep.`)
	case fields.ID != nil && !isExactID(fields.ID):
		return nil, rebuffWith(jsonrpc.CodeInvalidRequest, idOf(text),
			"An id is a string, or a whole number of a size below 2^53.")
	}
	return request, nil
}

func isExactID(id json.RawMessage) bool {
	var number *float64
	if json.Unmarshal(id, &number) != nil || number == nil {
		return id[0] == '"'
	}
	whole := int64(*number)
	return float64(whole) == *number && -maxNumericID <= whole && whole <= maxNumericID
}

// idOf returns a message's id if that comes before whatever is wrong with it, so that its sender need not wait.
func idOf(text []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || key == json.Delim('}') || decoder.Decode(&value) != nil {
			return nil
		}
		if key == "id" && utf8.Valid(value) && bytes.ContainsAny(value[:1], `"-0123456789`) {
			return value
		}
	}
}
