package server

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/mcpserver"
)

// operation serves POST /v1/<name>. A refusal by the rules is a 200 with its result.
func (s *Server) operation(w http.ResponseWriter, r *http.Request) {
	request, b := who(r), visitOf(r.Context()).bearer
	request.Operation = r.PathValue("operation")
	if _, known := api.Lookup(request.Operation); !known {
		refuse(w, r, http.StatusNotFound, account.Refuse(account.InvalidArgument,
			"There is no operation %.60q. /openapi.json lists them.", request.Operation))
		return
	}
	if refusal := b.forbids(request); refusal != nil {
		refuse(w, r, http.StatusForbidden, refusal)
		return
	}
	limit := int64(maxBodyBytes)
	if request.Operation == "check_claims" {
		limit = api.MaxArgumentBytes // A reply of 1 MB can grow sixfold as JSON.
	}
	body, ok := readBody(w, r, limit)
	if !ok {
		return
	}
	body = bytes.TrimSpace(body)
	if len(body) > 0 && (!json.Valid(body) || body[0] != '{' && string(body) != "null") {
		refuse(w, r, http.StatusBadRequest, account.Refuse(account.InvalidArgument,
			"The body must be a JSON object of the operation's arguments."))
		return
	}
	request.Arguments = body
	if answer, err := b.Call(r.Context(), request); err != nil {
		fail(r.Context(), w, http.StatusInternalServerError, err)
	} else if r.UserAgent() == firstRelease {
		writeJSON(w, http.StatusOK, forFirstRelease(answer))
	} else {
		writeJSON(w, http.StatusOK, answer)
	}
}

func wrongMethod(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Allow", http.MethodPost)
	refuse(w, r, http.StatusMethodNotAllowed,
		account.Refuse(account.InvalidArgument, "Operations are called with POST."))
}

// mcp serves MCP with no state of its own, so any server of a fleet can answer
// any request.
func (s *Server) mcp() http.Handler {
	newServer := func(r *http.Request) *mcp.Server {
		request := who(r)
		request.RetryID = "" // A client sets its headers once, for all its orders.
		return mcpserver.New(visitOf(r.Context()).bearer, mcpserver.Always(request))
	}
	handler := mcp.NewStreamableHTTPHandler(newServer, &mcp.StreamableHTTPOptions{
		Stateless:                  true,
		JSONResponse:               true,
		DisableLocalhostProtection: true, // sameSite has checked the Host.
	})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, ok := readBody(w, r, maxBodyBytes)
		if !ok {
			return
		}
		// The bearer would refuse it anyway; this gives the refusal its HTTP status.
		var message struct{ Params struct{ Name string } }
		_ = json.Unmarshal(body, &message)
		request := who(r)
		request.Operation = message.Params.Name
		if refusal := visitOf(r.Context()).bearer.forbids(request); refusal != nil {
			refuse(w, r, http.StatusForbidden, refusal)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(w, r)
	})
}
