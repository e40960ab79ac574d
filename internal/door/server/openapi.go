package server

import (
	"net/http"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/remote"
	"attest/internal/version"
)

type object = map[string]any

func serveOpenAPI(w http.ResponseWriter, r *http.Request) {
	market := api.MarketOf(r.Context(), visitOf(r.Context()).bearer, who(r))
	document, _ := api.Encode(openAPI(market)) // Plain data always encodes.
	writeJSON(w, http.StatusOK, document)
}

// openAPI describes the table of operations, as an account of some market offers them.
func openAPI(market account.Market) object {
	paths := object{}
	for _, op := range api.Table() {
		op = op.On(market)
		schema := op.Schema(api.TextOrNumber())
		paths["/v1/"+op.Name] = object{
			"parameters": []object{reference("parameters/account"), reference("parameters/session")},
			"post": object{
				"operationId": op.Name, "description": op.Description, "tags": []string{op.Role.String()},
				"requestBody": object{"required": len(schema.Required) > 0, "content": jsonContent(schema)},
				"responses":   object{"200": reference("responses/result"), "default": reference("responses/failure")},
			},
		}
	}
	text := object{"type": "string"}
	result := jsonContent(object{"type": "object", "required": []string{"summary", "warnings"}, "properties": object{
		"summary": text, "warnings": object{"type": "array", "items": text},
		"status": text, "code": text, "reason": text,
	}})
	header := func(name, meaning string) object {
		return object{"name": name, "in": "header", "description": meaning, "schema": text}
	}
	return object{
		"openapi": "3.1.0", "paths": paths, "security": []object{{"token": []string{}}},
		"info": object{
			"title":   "attest",
			"version": version.Number,
			"description": "Amounts are exact decimal strings. " +
				"An operation's tag is the least role that may call it: viewer, agent or owner.",
		},
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"parameters": object{
				"account": header(remote.AccountHeader,
					"The account, if not the token's own. Only an owner may name another."),
				"session": header(remote.SessionHeader,
					"The conversation, for the duplicate guard and the claim check."),
			},
			"responses": object{
				"result": object{
					"description": `The result. A refusal by the rules has status "rejected", a code and a reason.`,
					"content":     result,
				},
				"failure": object{
					"description": "401 without a token in force, 403 with the wrong role or account, " +
						"413 or 429 past a limit, 5xx on a fault.",
					"content": result,
				},
			},
		},
	}
}

func reference(component string) object { return object{"$ref": "#/components/" + component} }

func jsonContent(schema any) object { return object{"application/json": object{"schema": schema}} }
