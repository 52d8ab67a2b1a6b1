package compat

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// schema is a JSON schema, of a CRD or of the chart's values.
type schema = map[string]any

// schemaDiff finds what makes today's schema refuse, drop or read differently what the released one accepted.
type schemaDiff struct {
	releasedRoot, todayRoot schema
	breaks                  []string
}

func schemaBreaks(released, today schema) []string {
	diff := schemaDiff{releasedRoot: released, todayRoot: today}
	diff.compare("", released, today)
	return diff.breaks
}

func (d *schemaDiff) report(path, format string, args ...any) {
	d.breaks = append(d.breaks, path+": "+fmt.Sprintf(format, args...))
}

func (d *schemaDiff) compare(path string, released, today schema) {
	released, today = resolve(d.releasedRoot, released), resolve(d.todayRoot, today)
	// What was accepted has become one of several choices, and nothing else is asked of the value.
	if len(today) == 1 &&
		slices.ContainsFunc(asList(today["anyOf"]), func(choice any) bool { return reflect.DeepEqual(choice, released) }) {
		return
	}
	keywords := schema{}
	maps.Copy(keywords, released)
	maps.Copy(keywords, today)
	for _, keyword := range slices.Sorted(maps.Keys(keywords)) {
		before, after := released[keyword], today[keyword]
		switch keyword {
		case "description", "definitions", "$schema":
		case "properties":
			d.compareProperties(path, asSchema(before), asSchema(after))
		case "items":
			d.compare(path+"[]", asSchema(before), asSchema(after))
		case "additionalProperties":
			if before != false && after == false {
				d.report(path, "other keys are refused")
			} else if before != false {
				d.compare(path+".*", asSchema(before), asSchema(after))
			}
		case "x-kubernetes-validations":
			d.compareRules(path, released, today)
		default:
			if !keywordIsCompatible(keyword, before, after) {
				d.report(path, "%s was %v, and is %v", keyword, before, after)
			}
		}
	}
}

func (d *schemaDiff) compareProperties(path string, released, today schema) {
	for _, name := range slices.Sorted(maps.Keys(released)) {
		if today[name] == nil {
			d.report(path+"."+name, "removed")
		} else {
			d.compare(path+"."+name, asSchema(released[name]), asSchema(today[name]))
		}
	}
}

// compareRules cannot judge CEL. It lets a new or changed rule pass if that names a new field, as the rule for
// "exactly one kind of step" does for a new kind. The stored objects have to pass it too.
func (d *schemaDiff) compareRules(path string, released, today schema) {
	var added []string
	for name := range asSchema(today["properties"]) {
		if asSchema(released["properties"])[name] == nil {
			added = append(added, name)
		}
	}
	for _, rule := range rulesOf(today) {
		namesNewField := slices.ContainsFunc(added, func(name string) bool { return strings.Contains(rule, "self."+name) })
		if !namesNewField && !slices.Contains(rulesOf(released), rule) {
			d.report(path, "new rule on released fields: %s", rule)
		}
	}
}

func keywordIsCompatible(keyword string, released, today any) bool {
	switch keyword {
	case "required":
		return isSubset(asList(today), asList(released))
	case "enum":
		return today == nil || released != nil && isSubset(asList(released), asList(today))
	case "maximum", "maxLength", "maxItems", "maxProperties":
		return today == nil || released != nil && today.(float64) >= released.(float64)
	case "minimum", "minLength", "minItems", "minProperties":
		return today == nil || released != nil && today.(float64) <= released.(float64)
	case "pattern":
		return today == nil || today == released
	}
	return reflect.DeepEqual(released, today)
}

func resolve(root, s schema) schema {
	if reference, ok := s["$ref"].(string); ok {
		return asSchema(asSchema(root["definitions"])[strings.TrimPrefix(reference, "#/definitions/")])
	}
	return s
}

func rulesOf(s schema) (rules []string) {
	for _, validation := range asList(s["x-kubernetes-validations"]) {
		rules = append(rules, asSchema(validation)["rule"].(string))
	}
	return rules
}

func isSubset(part, whole []any) bool {
	return !slices.ContainsFunc(part, func(item any) bool { return !slices.Contains(whole, item) })
}

func asSchema(value any) schema {
	s, _ := value.(schema)
	return s
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

func TestASchemaMayOnlyAcceptMore(t *testing.T) {
	for _, test := range []struct{ name, released, today, want string }{
		{"new description", `{description: a}`, `{description: b}`, ""},
		{"new field", `{properties: {a: {}}}`, `{properties: {a: {}, b: {maxLength: 1}}}`, ""},
		{"renamed field", `{properties: {a: {}}}`, `{properties: {b: {}}}`, ".a: removed"},
		{"new type", `{items: {type: string}}`, `{items: {type: integer}}`, "[]: type was string"},
		{"newly required", `{required: [a]}`, `{required: [a, b]}`, "required was [a]"},
		{"no longer required", `{required: [a]}`, `{}`, ""},
		{"new enum value", `{enum: [a]}`, `{enum: [a, b]}`, ""},
		{"removed enum value", `{enum: [a, b]}`, `{enum: [a]}`, "enum was [a b]"},
		{"new enum", `{}`, `{enum: [a]}`, "enum was <nil>"},
		{"wider bounds", `{minimum: 1, maxItems: 2}`, `{minimum: 0, maxItems: 3}`, ""},
		{"lower maximum", `{maxItems: 2}`, `{maxItems: 1}`, "maxItems was 2"},
		{"higher minimum", `{minimum: 1}`, `{minimum: 2}`, "minimum was 1"},
		{"new bound", `{}`, `{maxLength: 9}`, "maxLength was <nil>"},
		{"other pattern", `{pattern: a}`, `{pattern: b}`, "pattern was a"},
		{"other default", `{default: a}`, `{default: b}`, "default was a"},
		{"closed object", `{}`, `{additionalProperties: false}`, "other keys are refused"},
		{"opened object", `{additionalProperties: false}`, `{}`, ""},
		{"retyped map", `{additionalProperties: {type: string}}`, `{additionalProperties: {type: integer}}`, ".*: type"},
		{"new rule", `{}`, `{x-kubernetes-validations: [{rule: self.a}]}`, "new rule on released fields"},
		{"rule on a new field", `{}`, `{properties: {a: {}}, x-kubernetes-validations: [{rule: self.a}]}`, ""},
		{
			"changed definition",
			`{definitions: {d: {minimum: 1}}, items: {$ref: "#/definitions/d"}}`,
			`{definitions: {d: {minimum: 2}}, items: {$ref: "#/definitions/d"}}`, "[]: minimum was 1",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			want := BeEmpty()
			if test.want != "" {
				want = ConsistOf(ContainSubstring(test.want))
			}
			released, today := parse[schema](t, []byte(test.released)), parse[schema](t, []byte(test.today))
			NewWithT(t).Expect(schemaBreaks(released, today)).To(want)
		})
	}
}
