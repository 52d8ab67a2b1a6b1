package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"
)

// DecodeStrictly leaves out each value that has the wrong type, so that it hides no other fault.
func DecodeStrictly[T any](encoded []byte, at *field.Path) (decoded T, errs field.ErrorList) {
	unknown, err := strictjson.UnmarshalStrict(encoded, &decoded)
	if err != nil {
		encoded, errs = dropUndecodable(encoded, at, func(value json.RawMessage) error {
			return strictjson.UnmarshalCaseSensitivePreserveInts(value, new(T))
		})
		decoded = *new(T)
		unknown, _ = strictjson.UnmarshalStrict(encoded, &decoded) // what failed has been dropped
	}
	for _, err := range unknown {
		if unknown, ok := errors.AsType[strictjson.FieldError](err); ok {
			errs = append(errs, field.Forbidden(at.Child(unknown.FieldPath()), "unknown field"))
		}
	}
	return decoded, errs
}

// dropUndecodable replaces with null what decode refuses. It tries each member by itself, because the
// decoder reports only its first error, and gives no path for a quantity or a duration.
func dropUndecodable(
	value json.RawMessage, at *field.Path, decode func(json.RawMessage) error,
) (_ json.RawMessage, errs field.ErrorList) {
	err := decode(value)
	if err == nil {
		return value, nil
	}
	collection := splitJSON(value, at)
	if len(collection.members) == 0 || decode(collection.join()) != nil {
		return json.RawMessage("null"), field.ErrorList{field.TypeInvalid(at, field.OmitValueType{}, explainType(err))}
	}
	for i, member := range collection.members {
		kept, more := dropUndecodable(member.value, member.at, func(value json.RawMessage) error {
			return decode(collection.join(rawMember{key: member.key, value: value}))
		})
		collection.members[i].value, errs = kept, append(errs, more...)
	}
	return collection.join(collection.members...), errs
}

func explainType(err error) string {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return strings.TrimPrefix(err.Error(), "json: ")
	}
	want := "a whole number"
	switch wrong.Type.Kind() {
	case reflect.Slice:
		want = "a list"
	case reflect.Map, reflect.Struct:
		want = "a map"
	case reflect.String:
		want = "a string in quotes"
	case reflect.Bool:
		want = "true or false"
	}
	return fmt.Sprintf("unexpected %s; it must be %s", wrong.Value, want)
}

// MergeFaults adds the later errors, except those that only follow from a value with the wrong type.
func MergeFaults(first, later field.ErrorList) field.ErrorList {
	merged := slices.Clone(first)
	for _, err := range later {
		if !slices.ContainsFunc(first, func(cause *field.Error) bool { return explains(cause, err) }) {
			merged = append(merged, err)
		}
	}
	return merged
}

func explains(cause, err *field.Error) bool {
	below, found := strings.CutPrefix(err.Field, cause.Field)
	return found && cause.Type == field.ErrorTypeTypeInvalid && (below == "" || below[0] == '.' || below[0] == '[')
}
