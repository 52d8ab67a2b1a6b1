package openstackcloud

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// encodeRecording gives the same bytes for the same test, whatever the IDs, the times and the order of the reads were.
func encodeRecording(observations []*observation, names *renamer) ([]byte, error) {
	names.renameAll(observations)
	var mutations int
	for _, o := range observations {
		if o.mutates {
			mutations++
			o.Mutation = mutations
		}
	}
	// Each conflict widens one path's state, so this ends.
	for {
		lines, conflict := distinctExchanges(observations)
		if conflict == nil {
			var out bytes.Buffer
			for _, line := range lines {
				fmt.Fprintln(&out, encode(line))
			}
			return out.Bytes(), nil
		}
		if conflict.Scope == wholeService {
			return nil, fmt.Errorf("the answer to %v has changed without a mutation by this test, to %d %s",
				conflict.request, conflict.Status, conflict.Body)
		}
		for _, o := range observations {
			if o.Method == conflict.Method && o.path() == conflict.path() {
				o.Scope++
			}
		}
	}
}

// distinctExchanges gives one exchange for each request and state, or else one that its state does not explain.
func distinctExchanges(observations []*observation) (lines []*exchange, conflict *exchange) {
	distinct := map[string]*exchange{}
	for _, o := range observations {
		o.After = o.stateAfter(o.applied)
		key := encode(o.request) + fmt.Sprintf("%04d", o.After)
		if first := distinct[key]; first != nil && (first.Status != o.Status || !bytes.Equal(first.Body, o.Body)) {
			return nil, &o.exchange
		}
		// The item may have gone with another one. A replay must not show that before the other's deletion.
		if o.Status == http.StatusNotFound && o.Scope != wholeService && !o.followsOwnDeletion() {
			return nil, &o.exchange
		}
		distinct[key] = &o.exchange
	}
	for _, key := range slices.Sorted(maps.Keys(distinct)) {
		lines = append(lines, distinct[key])
	}
	slices.SortStableFunc(lines, func(a, b *exchange) int { return cmp.Compare(a.Mutation, b.Mutation) })
	return lines, nil
}

func (o *observation) followsOwnDeletion() bool {
	return slices.ContainsFunc(o.applied, func(mutation *exchange) bool {
		return mutation.Method == http.MethodDelete && mutation.path() == o.subject()
	})
}

// generated is what the servers make up: UUIDs, Keystone's IDs, and addresses in the two subnets.
var generated = regexp.MustCompile(uuidPattern + `|\b[0-9a-f]{32}\b|\b(?:198\.18|10\.250)\.\d+\.\d+\b`)

// fleeting is what differs from run to run, and needs no name of its own.
var fleeting = []struct {
	form        *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`http://127\.0\.0\.1:\d+`), recordedOrigin},
	{regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`), "2026-01-01T00:00:00"},
	{regexp.MustCompile(`(T\d\d:\d\d:\d\d)\.\d{6}`), "${1}.000000"},
	{regexp.MustCompile(`("expires_at":")\d{4}`), "${1}2999"},
	{regexp.MustCompile(`("audit_ids":)\[[^]]*\]`), "${1}[]"},
	{regexp.MustCompile(`("standard_attr_id":)\d+`), "${1}0"},
	{regexp.MustCompile(`fa:16:3e(:[0-9a-f]{2}){3}`), "fa:16:3e:00:00:00"},
	{regexp.MustCompile(`[\d.]+:/path/to/fake/share/\w+`), "192.0.2.1:/share"},
	{regexp.MustCompile(`req-` + uuidPattern), "req-0"},
}

// renamer numbers what the servers have generated.
type renamer struct {
	// names has the replacement for each match of generated.
	names  map[string]string
	counts map[string]int
	// literals are other texts, each followed by its replacement.
	literals []string
}

func newRenamer(c *Cloud) *renamer {
	n := &renamer{
		names: map[string]string{
			c.externalNetwork: recordedExternalNetwork, c.network: recordedNetwork, c.subnet: recordedSubnet,
			"198.18.0.0": "198.18.0.0", "10.250.0.0": "10.250.0.0",
		},
		counts: map[string]int{}, literals: []string{c.projectPrefix, recordedProjectPrefix},
	}
	for role, id := range c.roles {
		n.names[id] = role
	}
	return n
}

// renameAll takes the observations in the order in which they happened, and sorts them.
func (n *renamer) renameAll(observations []*observation) {
	n.keepWhatTheClientMadeUp(observations)
	var others []*observation
	planted := observations[:0]
	for _, o := range observations {
		o.Body = normalizeAnswer(o.Body)
		if o.mutates && o.Method != http.MethodDelete {
			n.rename(o)
			planted = append(planted, o)
		} else {
			others = append(others, o)
		}
	}
	// Deletions and reads are concurrent, so the order in which they happened must not decide a number.
	key := func(o *observation) string {
		return generated.ReplaceAllStringFunc(o.Method+o.URL, func(id string) string { return n.names[id] })
	}
	slices.SortStableFunc(others, func(a, b *observation) int { return cmp.Compare(key(a), key(b)) })
	for _, o := range others {
		n.rename(o)
	}
	copy(observations[len(planted):], others)
}

// keepWhatTheClientMadeUp exempts the IDs that were sent before any answer had them. A replay sends the same.
func (n *renamer) keepWhatTheClientMadeUp(observations []*observation) {
	answered := map[string]bool{}
	for _, o := range observations {
		for _, id := range generated.FindAllString(o.URL+" "+string(o.requestBody), -1) {
			if !answered[id] && n.names[id] == "" {
				n.names[id] = id
			}
		}
		for _, id := range generated.FindAllString(string(o.Body), -1) {
			answered[id] = true
		}
	}
}

func (n *renamer) rename(o *observation) {
	if made, _ := unwrap(o.Body); made.Secret != "" { // an answer may have no item
		n.literals = append(n.literals, made.Secret, n.next("not-a-real-secret-%d"))
	}
	o.URL, o.Caller, o.LoggedIn = n.replace(o.URL), n.replace(o.Caller), n.replace(o.LoggedIn)
	o.Digest, o.Body = digestOf([]byte(n.replace(string(o.requestBody)))), []byte(n.replace(string(o.Body)))
}

func (n *renamer) replace(text string) string {
	text = strings.NewReplacer(n.literals...).Replace(text)
	return generated.ReplaceAllStringFunc(text, func(id string) string {
		if n.names[id] == "" {
			n.names[id] = n.next(formatOf(id))
		}
		return n.names[id]
	})
}

func (n *renamer) next(format string) string {
	n.counts[format]++
	return fmt.Sprintf(format, n.counts[format])
}

func formatOf(id string) string {
	if octets := strings.Split(id, "."); len(octets) > 1 {
		return octets[0] + "." + octets[1] + ".0.%d"
	}
	if strings.Contains(id, "-") {
		return "00000000-0000-4000-8000-%012d"
	}
	return "%032d"
}

// normalizeAnswer gives compact JSON. A body that is not JSON becomes a string.
func normalizeAnswer(body []byte) []byte {
	if len(body) == 0 {
		return nil
	}
	var value any
	if json.Unmarshal(body, &value) != nil {
		value = string(body)
	}
	sortSets(value)
	text := encode(value)
	for _, f := range fleeting {
		text = f.form.ReplaceAllString(text, f.replacement)
	}
	return []byte(text)
}

// Keystone gives these lists in the order of random IDs.
var sets = []string{"roles", "catalog", "endpoints"}

func sortSets(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			sortSets(item)
		}
	case map[string]any:
		for key, field := range value {
			sortSets(field)
			if items, isList := field.([]any); isList && slices.Contains(sets, key) {
				withoutIDs := func(item any) string { return generated.ReplaceAllString(encode(item), "") }
				slices.SortFunc(items, func(a, b any) int { return cmp.Compare(withoutIDs(a), withoutIDs(b)) })
			}
		}
	}
}
