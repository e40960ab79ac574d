package api

// A Schema is the JSON Schema of an operation's arguments. It is flat, with one
// type to a property, because several hosts refuse anything richer.
type Schema struct {
	Type       string              `json:"type"`
	Properties map[string]Property `json:"properties"`
	Required   []string            `json:"required,omitempty"`
}

// A Property is one argument in a Schema.
type Property struct {
	Type        Type     `json:"type,omitempty"`
	Description string   `json:"description"`
	Enum        []string `json:"enum,omitempty"`
}

// Schema describes the arguments, declaring amounts as the given type. Text
// keeps every digit in most hosts, and the empty type leaves amounts untyped.
func (op Operation) Schema(amounts Type) Schema {
	schema := Schema{Type: "object", Properties: map[string]Property{}}
	for _, param := range op.Params {
		if param.Type == Amount {
			param.Type = amounts
		}
		schema.Properties[param.Name] = Property{param.Type, param.Description, param.Choices}
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}
