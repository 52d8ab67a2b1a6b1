package cloud

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

// maxLivingBytes holds the JSON of several thousand Shoots.
const maxLivingBytes = 256 << 20

// exportStart is the first word of what kubectl or the AWS CLI print as JSON or YAML.
var exportStart = regexp.MustCompile(`^(\s|#.*|---)*(\{|\[|(apiVersion|items|clusters):)`)

// readLiving gives the entries of api.Orphans.Living. It reads generously, because one name too many only hides an orphan.
func readLiving(values []string, stdin io.Reader) ([]string, error) {
	living := []string{}
	for _, value := range values {
		file, isFile := strings.CutPrefix(value, "@")
		if info, err := os.Stat(value); err == nil && info.Mode().IsRegular() {
			return nil, fmt.Errorf(
				"%s is a file; write @%[1]s to read it, or %[1]s, with a comma for a cluster of that name",
				value,
			)
		}
		var err error
		if value == "@-" {
			value, err = userfile.Read(stdin, "standard input", maxLivingBytes)
		} else if isFile {
			value, err = userfile.ReadFile(file, maxLivingBytes)
		}
		if err != nil {
			return nil, err
		}
		read := readNames
		if exportStart.MatchString(value) {
			read = readExport
		}
		entries, err := read(value)
		switch {
		case err != nil && isFile:
			return nil, fmt.Errorf("%s: %w", file, err)
		case err != nil:
			return nil, err
		case isFile && entries == nil: // that is what a failed export leaves
			return nil, fmt.Errorf("%s has no ID. If no cluster exists, write --living ''", file)
		}
		living = append(living, entries...)
	}
	slices.Sort(living)
	return slices.Compact(living), nil
}

func readNames(list string) (names []string, _ error) {
	for _, item := range slices.Concat(splitRows(comment.ReplaceAllString(list, "$1"))...) {
		names = append(names, strings.Fields(item)...)
	}
	// A living cluster whose ID is misread would be shown as dead.
	isMisread := func(r rune) bool {
		return strings.ContainsRune(`*?%[]{}\;@|`, r) || unicode.Is(unicode.Quotation_Mark, r) || !unicode.IsGraphic(r) ||
			r > unicode.MaxASCII && !unicode.IsLetter(r)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.ContainsFunc(name, isMisread) }); i >= 0 {
		return nil, fmt.Errorf(
			"%q is no cluster ID: give each ID whole, with no wildcard, quote or invisible character",
			names[i],
		)
	}
	return names, nil
}

// export is a list of EKS clusters, a Kubernetes list, a Shoot or a Cluster.
type export struct {
	Clusters  []string
	NextToken string
	Items     []export
	Metadata  struct{ Namespace, Name, Continue string }
	Spec      struct{ ControlPlaneRef, InfrastructureRef struct{ Name string } }
	Status    struct{ TechnicalID string }
}

// readExport gives an empty list, and not nil, for an export that says that there is no cluster.
func readExport(content string) ([]string, error) {
	entries := []string{}
	for document, err := range documentsOf(content) {
		var found export
		switch {
		case err != nil:
			return nil, err
		case string(document) == "null":
			continue
		case document[0] == '[':
			err = json.Unmarshal(document, &found.Clusters)
		default:
			err = json.Unmarshal(document, &found)
		}
		if err == nil {
			entries, err = found.addTo(entries)
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// documentsOf also takes several JSON values in a row, as a loop over regions prints them.
func documentsOf(content string) iter.Seq2[[]byte, error] {
	if !strings.ContainsAny(strings.TrimSpace(content)[:1], "{[") {
		return userfile.Documents([]byte(content), 0)
	}
	return func(yield func([]byte, error) bool) {
		for decoder := json.NewDecoder(strings.NewReader(content)); ; {
			var document json.RawMessage
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) || !yield(document, err) {
				return
			}
		}
	}
}

func (e export) addTo(entries []string) (_ []string, err error) {
	switch name, namespace := e.Metadata.Name, e.Metadata.Namespace; {
	case e.NextToken+e.Metadata.Continue != "":
		return nil, errors.New("it is only one page of a list")
	case name != "" && e.Status.TechnicalID != "":
		return append(entries, e.Status.TechnicalID), nil
	case name != "":
		// Cluster API's providers make the ID from any of these.
		names := []string{name, namespace + "-" + name}
		for _, part := range []string{e.Spec.ControlPlaneRef.Name, e.Spec.InfrastructureRef.Name} {
			names = append(names, cmp.Or(part, name))
		}
		return append(entries, strings.Join(names, " ")), nil
	case e.Clusters == nil && e.Items == nil:
		return nil, errors.New("it has none of clusters, items and metadata.name, so it is no list of clusters")
	}
	names, err := readNames(strings.Join(e.Clusters, "\n"))
	entries = append(entries, names...)
	for _, item := range e.Items {
		if err == nil {
			entries, err = item.addTo(entries)
		}
	}
	return entries, err
}
