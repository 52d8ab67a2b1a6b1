// Package planfile writes a plan for a person to review and cut down, and reads it again.
package planfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	strictjson "sigs.k8s.io/json"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

const (
	version  = 1
	maxBytes = 128 << 20
	note     = "Remove the line of a deletion to keep its resource. Any other change is refused."
)

// File is a plan. It has no credentials.
type File struct {
	Header

	Deletions []Deletion `json:"deletions"`
}

// Header is all of a plan but its deletions.
type Header struct {
	Version  int       `json:"version"`
	Note     string    `json:"note,omitempty"`
	Created  time.Time `json:"created"`
	Settings Settings  `json:"settings"`
}

// Settings are those of the command that has made the plan. The rules are asked again with them.
type Settings struct {
	Provider string   `json:"provider"`
	Endpoint string   `json:"endpoint,omitempty"`
	Profiles []string `json:"profiles,omitempty"`
	OrgRole  string   `json:"orgRole,omitempty"`

	Kinds          []api.Kind    `json:"kinds,omitempty"`
	DNS            api.DNS       `json:"dns,omitzero"`
	All            []api.Kind    `json:"all,omitempty"`
	Inventory      api.Inventory `json:"inventory,omitzero"`
	ClusterCreated time.Time     `json:"clusterCreated,omitzero"`
}

// Deletion is one resource.
type Deletion struct {
	ClusterID   string    `json:"clusterID"`
	Account     string    `json:"account"`
	Region      string    `json:"region"`
	Kind        api.Kind  `json:"kind"`
	ID          string    `json:"id"`
	Name        string    `json:"name,omitempty"`
	Created     time.Time `json:"created,omitzero"`
	Size        int64     `json:"size,omitempty"`
	MonthlyCost *float64  `json:"monthlyCost,omitempty"`
	// ClusterLife and ClusterNewest are on each line, so that removing a cluster's lines leaves a whole plan.
	ClusterLife   api.Life  `json:"clusterLife"`
	ClusterNewest time.Time `json:"clusterNewest,omitzero"`
	// Checksum covers the deletion and the settings. It shows an edit by hand, and is no signature.
	Checksum string `json:"checksum"`
}

func digest[Content Settings | Deletion](salt string, content Content) string {
	encoded, _ := json.Marshal(content) // plain data always encodes
	return fmt.Sprintf("%.8x", sha256.Sum256(append([]byte(salt), encoded...)))
}

func (d Deletion) checksum(settings string) string {
	d.Checksum = ""
	return digest(settings, d)
}

// New takes deletions that name their clusters.
func New(settings Settings, plan api.Plan, now time.Time) File {
	file := File{
		Header: Header{Version: version, Note: note, Created: now.UTC().Truncate(time.Second), Settings: settings},
	}
	ofSettings := digest("", settings)
	clusters := map[string]api.Cluster{}
	for _, cluster := range plan.Clusters {
		clusters[cluster.ID] = cluster
	}
	for _, f := range plan.Deletions {
		var all api.Cluster
		for _, id := range f.ClusterIDs() {
			all = livelier(all, clusters[id])
		}
		deletion := Deletion{
			ClusterLife: all.Life, ClusterNewest: all.Newest,
			ClusterID: f.ClusterID, Account: f.Account, Region: f.Region, Kind: f.Kind, ID: f.ID, Name: f.Name,
			Created: f.Created, Size: f.Size, MonthlyCost: f.MonthlyCost,
		}
		deletion.Checksum = deletion.checksum(ofSettings)
		file.Deletions = append(file.Deletions, deletion)
	}
	return file
}

// livelier is for a resource that several clusters share.
func livelier(a, b api.Cluster) api.Cluster {
	if a.Life == "" || a.Life == api.NoSign {
		a.Life = b.Life
	}
	if b.Newest.After(a.Newest) {
		a.Newest = b.Newest
	}
	return a
}

// Write gives each deletion one line.
func (f File) Write(path string) error {
	header, _ := json.MarshalIndent(f.Header, "", "  ") // plain data always encodes
	var lines []string
	for _, deletion := range f.Deletions {
		line, _ := json.Marshal(deletion)
		lines = append(lines, "\n    "+string(line))
	}
	content := fmt.Sprintf(
		"%s,\n  \"deletions\": [%s\n  ]\n}\n",
		bytes.TrimSuffix(header, []byte("\n}")),
		strings.Join(lines, ","),
	)
	return os.WriteFile(path, []byte(printable.JSON(content)), 0o600)
}

// Read takes the file as YAML, which allows the comments and the last comma that an edit leaves.
func Read(path string) (file File, _ error) {
	content, err := userfile.ReadFile(path, maxBytes)
	if err != nil {
		return file, err
	}
	var documents [][]byte
	for document, err := range userfile.Documents([]byte(content), 0) {
		if err != nil {
			return file, err
		} else if string(document) != "null" {
			documents = append(documents, document)
		}
	}
	if len(documents) != 1 {
		return file, fmt.Errorf("it has %s, and a plan is one", phrase.Count(len(documents), "document"))
	}
	unknown, err := strictjson.UnmarshalStrict(documents[0], &file)
	switch {
	case err != nil:
		return file, err
	case file.Version != version:
		return file, fmt.Errorf("version: it is %d, and this program reads plans of version %d", file.Version, version)
	case file.Settings.Provider == "" || file.Deletions == nil:
		return file, errors.New("it lacks settings or deletions, so it is no plan; make one with --out")
	case len(unknown) > 0:
		return file, unknown[0]
	}
	return file, file.verify()
}

func (f File) verify() error {
	ofSettings := digest("", f.Settings)
	for i, deletion := range f.Deletions {
		if deletion.Checksum != deletion.checksum(ofSettings) {
			return fmt.Errorf("deletions[%d]: %s %q or the settings have been edited; you may only remove whole deletions", i,
				deletion.Kind, deletion.ID)
		}
	}
	return nil
}

// Request asks for the plan's deletions.
func (f File) Request() (request api.Request, plan api.Plan) {
	settings := f.Settings
	request = api.Request{
		Version: api.Version, Action: api.Delete, Provider: settings.Provider, Endpoint: settings.Endpoint,
		Kinds: settings.Kinds, DNS: settings.DNS, CreatedAt: settings.ClusterCreated,
		Evidence: api.Evidence{All: settings.All, Inventory: settings.Inventory},
	}
	clusters := map[string]api.Cluster{}
	for _, d := range f.Deletions {
		finding := api.Finding{
			ClusterID: d.ClusterID,
			Account:   d.Account,
			Region:    d.Region,
			Kind:      d.Kind,
			ID:        d.ID,
			Created:   d.Created,
		}
		plan.Deletions = append(plan.Deletions, finding)
		for _, id := range finding.ClusterIDs() {
			clusters[id] = livelier(api.Cluster{ID: id, Life: d.ClusterLife, Newest: d.ClusterNewest}, clusters[id])
		}
	}
	request.ClusterIDs, plan.Clusters = slices.Sorted(maps.Keys(clusters)), slices.Collect(maps.Values(clusters))
	return request, plan
}
