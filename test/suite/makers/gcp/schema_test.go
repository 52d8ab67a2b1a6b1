package gcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// schema is a discovery document's description of a value or a parameter.
type schema struct {
	Ref                         string `json:"$ref"`
	Type, Format, Pattern       string
	Enum                        []string
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema

	Location string
	Required bool
}

// schemas are by their name.
type schemas map[string]*schema

func (all schemas) checkJSON(name string, s *schema, content []byte) error {
	var value any
	if err := json.Unmarshal(content, &value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return all.check(name, s, value)
}

func (all schemas) check(name string, s *schema, value any) (err error) {
	if s.Ref != "" {
		s = all[s.Ref]
	}
	if s.Type == "any" || value == nil {
		return nil
	}
	if actual := typeOf(value); actual != s.Type && (actual != "integer" || s.Type != "number") {
		return fmt.Errorf("%s has the type %s, not %s", name, actual, s.Type)
	}
	switch value := value.(type) {
	case string:
		return s.checkString(name, value)
	case []any:
		for _, item := range value {
			err = cmp.Or(err, all.check(name+"[]", s.Items, item))
		}
	case map[string]any:
		for _, field := range slices.Sorted(maps.Keys(value)) {
			property := cmp.Or(s.Properties[field], s.AdditionalProperties)
			if property == nil {
				return fmt.Errorf("%s has no field %s", name, field)
			}
			err = errors.Join(err, all.check(name+"."+field, property, value[field]))
		}
	}
	return err
}

func typeOf(value any) string {
	switch value := value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	}
	return "object"
}

func (s *schema) checkString(name, value string) (err error) {
	switch {
	case len(s.Enum) > 0 && !slices.Contains(s.Enum, value):
		err = errors.New("it is not in the enum")
	case s.Format == "int64" || s.Type == "integer":
		_, err = strconv.ParseInt(value, 10, 64)
	case s.Format == "uint64":
		_, err = strconv.ParseUint(value, 10, 64)
	case s.Type == "boolean":
		_, err = strconv.ParseBool(value)
	case s.Format == "google-datetime":
		_, err = time.Parse(time.RFC3339, value)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be %q: %w", name, value, err)
	}
	return nil
}

func (s *schema) checkParameter(name, value string) error {
	if s.Pattern == "" {
		return s.checkString(name, value)
	}
	if matches, err := regexp.MatchString("^(?:"+s.Pattern+")$", value); !matches {
		return errors.Join(fmt.Errorf("%s cannot be %q: it does not match %s", name, value, s.Pattern), err)
	}
	return nil
}
