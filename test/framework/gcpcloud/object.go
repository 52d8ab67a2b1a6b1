package gcpcloud

import (
	"encoding/json"
	"fmt"
)

// object is a JSON object. The fake stores resources untyped, so that it keeps all that a maker sends.
type object = map[string]any

func encode(value any) []byte {
	content, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return content
}

func decode(content []byte) (object, error) {
	o := object{}
	if len(content) == 0 {
		return o, nil
	}
	if err := json.Unmarshal(content, &o); err != nil {
		return object{}, fmt.Errorf("invalid JSON %s: %w", content, err)
	}
	return o, nil
}

func text(o object, field string) string {
	value, _ := o[field].(string)
	return value
}

func list(o object, field string) []any {
	values, _ := o[field].([]any)
	return values
}

func objects(o object, field string) (all []object) {
	for _, value := range list(o, field) {
		if item, ok := value.(object); ok {
			all = append(all, item)
		}
	}
	return all
}

func setDefaults(o, defaults object) {
	for field, value := range defaults {
		if _, given := o[field]; !given {
			o[field] = value
		}
	}
}

// withItems leaves out an empty list, as Google does.
func withItems[T any](o object, field string, items []T) object {
	if len(items) > 0 {
		o[field] = items
	}
	return o
}

// rewriteStrings replaces each string at any depth. It passes the name of the nearest field.
func rewriteStrings(field string, value any, rewrite func(field, value string) string) any {
	switch value := value.(type) {
	case string:
		return rewrite(field, value)
	case []any:
		for i, item := range value {
			value[i] = rewriteStrings(field, item, rewrite)
		}
	case object:
		for name, item := range value {
			value[name] = rewriteStrings(name, item, rewrite)
		}
	}
	return value
}
