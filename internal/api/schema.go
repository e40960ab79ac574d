package api

// A Schema is the JSON Schema of an operation's arguments. It is flat, because several hosts refuse anything richer.
type Schema struct {
	Type       string              `json:"type"`
	Properties map[string]Property `json:"properties"`
	Required   []string            `json:"required,omitempty"`
}

// A Property is one argument in a Schema.
type Property struct {
	Type        Type       `json:"type,omitempty"`
	AnyOf       []Property `json:"anyOf,omitempty"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
}

// TextOrNumber declares an amount for the hosts that check arguments against the schema. Some
// vendors refuse a list of types, and others a property with none. Text comes first, since a
// host that keeps only one has to keep "all" and "5%".
func TextOrNumber() Property { return Property{AnyOf: []Property{{Type: Text}, {Type: "number"}}} }

// Schema describes the arguments, declaring each amount in the given way.
func (op Operation) Schema(amount Property) Schema {
	schema := Schema{Type: "object", Properties: map[string]Property{}}
	for _, param := range op.Params {
		property := Property{Type: param.Type}
		if param.Type == Amount {
			property = amount
		}
		property.Description, property.Enum = param.Description, param.Choices
		schema.Properties[param.Name] = property
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}
