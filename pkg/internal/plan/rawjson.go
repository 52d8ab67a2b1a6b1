package plan

import (
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// rawCollection is a JSON object or array whose members are not decoded. Any other value has no members.
type rawCollection struct {
	isObject bool
	members  []rawMember
}

type rawMember struct {
	key   string
	at    *field.Path
	value json.RawMessage
}

func splitJSON(value json.RawMessage, at *field.Path) (c rawCollection) {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	c.isObject = json.Unmarshal(value, &object) == nil
	_ = json.Unmarshal(value, &array) // it stays empty for any other value
	for _, key := range slices.Sorted(maps.Keys(object)) {
		c.members = append(c.members, rawMember{key: key, at: at.Child(key), value: object[key]})
	}
	for i, item := range array {
		c.members = append(c.members, rawMember{at: at.Index(i), value: item})
	}
	return c
}

// join encodes a collection of the same type with these members.
func (c rawCollection) join(members ...rawMember) (encoded json.RawMessage) {
	object, array := map[string]json.RawMessage{}, []json.RawMessage{}
	for _, member := range members {
		object[member.key], array = member.value, append(array, member.value)
	}
	var collection any = array
	if c.isObject {
		collection = object
	}
	encoded, _ = json.Marshal(collection) // its members were decoded from JSON
	return encoded
}
