package api

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/google/uuid"
	strictjson "sigs.k8s.io/json"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

const maxInventoryBytes = 16 << 20

// EntryState is that of an inventory's entry. In any state but EntryKept, its resource was meant to go.
type EntryState string

// The states that matter here.
const (
	EntryKept EntryState = "Kept"
	EntryGone EntryState = "Gone"
)

var entryStates = []EntryState{"Awaited", "Unconfirmed", "Assumed", EntryGone, EntryKept}

// Inventory is what Kubernetes knew of the cluster's resources. The zero value knows nothing.
type Inventory struct {
	Resources []InventoryEntry `json:"things"`
	// OmitsKept means that something is meant to stay, and that Resources does not name it.
	OmitsKept bool `json:"omitsKept,omitempty"`
	// Problem says why Resources may lack some of what the cluster has made.
	Problem string `json:"problem,omitempty"`
	// KubeSystemUIDs has one for each cluster whose inventory this is. Some makers put it in the place of a cluster ID.
	KubeSystemUIDs []string `json:"kubeSystemUIDs,omitempty"`
}

// InventoryEntry is a load balancer, a volume or a snapshot.
type InventoryEntry struct {
	Kind      Kind       `json:"kind"`
	ID        string     `json:"id"`
	State     EntryState `json:"state"`
	Object    string     `json:"object,omitempty"`
	Addresses []string   `json:"addresses,omitempty"`
	Driver    string     `json:"driver,omitempty"`
	HeldBy    []string   `json:"heldBy,omitempty"`
	// Unwatched means that its owner may have asked to keep it since it was last seen.
	Unwatched    bool `json:"unwatched,omitempty"`
	KeepsAddress bool `json:"keepsAddress,omitempty"`
}

// inventoryFile has every key of a pod's /teardown/inventory.json, because an unknown key is refused. Only an operator adds
// kubeSystemUID, which proves ownership.
type inventoryFile struct {
	Resources *[]struct {
		InventoryEntry

		UID        string `json:"uid"`
		ObjectKind string `json:"objectKind"`
	} `json:"things"`
	OmitsKept     bool   `json:"omitsKept"`
	Problem       string `json:"problem"`
	KubeSystemUID string `json:"kubeSystemUID"`
	TakenAt       string `json:"takenAt"`
	WatchedSince  string `json:"watchedSince"`
	AgeSeconds    int64  `json:"ageSeconds"`
}

var errNoResources = errors.New("things: it is missing, so this is no inventory")

// ReadFile adds a file like a pod's /teardown/inventory.json, in JSON or YAML. It refuses what it does not understand,
// because a misread Kept loses data.
func (inv *Inventory) ReadFile(path string) error {
	content, err := userfile.ReadFile(path, maxInventoryBytes)
	if err != nil {
		return err
	}
	found := false
	for document, err := range userfile.Documents([]byte(content), maxInventoryBytes) {
		if err == nil && string(document) != "null" {
			found, err = true, inv.addDocument(document)
		}
		if err != nil {
			return err
		}
	}
	if !found {
		return errNoResources
	}
	return nil
}

func (inv *Inventory) addDocument(document []byte) error {
	var file inventoryFile
	unknown, err := strictjson.UnmarshalStrict(document, &file)
	switch {
	case err != nil:
		return err
	case file.Resources == nil:
		return errNoResources
	case len(unknown) > 0:
		return unknown[0]
	}
	inv.OmitsKept, inv.Problem = inv.OmitsKept || file.OmitsKept, phrase.Join(inv.Problem, file.Problem)
	if file.KubeSystemUID != "" {
		uid, err := uuid.Parse(file.KubeSystemUID)
		if err != nil {
			return fmt.Errorf("kubeSystemUID: %+q is no UID", file.KubeSystemUID)
		} else if !slices.Contains(inv.KubeSystemUIDs, uid.String()) {
			inv.KubeSystemUIDs = append(inv.KubeSystemUIDs, uid.String())
		}
	}
	for i, resource := range *file.Resources {
		if err := resource.validate(); err != nil {
			return fmt.Errorf("things[%d].%w", i, err)
		}
		inv.Resources = append(inv.Resources, resource.InventoryEntry)
	}
	return nil
}

func (e InventoryEntry) validate() error {
	switch names := e.ID + strings.Join(e.Addresses, ""); {
	case !slices.Contains([]Kind{LoadBalancer, Volume, Snapshot}, e.Kind):
		return fmt.Errorf("kind: %q is none of LoadBalancer, Volume, Snapshot", e.Kind)
	case !slices.Contains(entryStates, e.State):
		return fmt.Errorf("state: %q is none of %v", e.State, entryStates)
	case strings.TrimSpace(e.ID) == "":
		return errors.New("id: it is empty")
	case strings.ContainsFunc(names, func(r rune) bool { return r > unicode.MaxASCII }):
		return fmt.Errorf("id: %+q has a character that is not ASCII, such as a curly quote or an invisible space", names)
	case strings.ContainsAny(e.ID, "*?"):
		return fmt.Errorf("id: %q has a wildcard; give each ID whole", e.ID)
	}
	return nil
}
