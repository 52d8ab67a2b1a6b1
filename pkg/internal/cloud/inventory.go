package cloud

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const maxInventoryBytes = 16 << 20

// The states of an inventory's entry that matter here. In any other, its resource was meant to go.
const (
	entryKept = "Kept"
	entryGone = "Gone"
)

var entryStates = []string{"Awaited", "Unconfirmed", "Assumed", entryGone, entryKept}

// Inventory is what Kubernetes knew of the cluster's resources. No mark in a cloud says that a disk is to be retained.
// The zero value knows nothing.
type Inventory struct {
	entries []inventoryEntry
	// kept has an entry for each name of each resource.
	kept map[reference]bool
	// omitsKept means that it has seen something that is meant to stay, and had no room for it.
	omitsKept bool
}

type reference struct {
	kind Kind
	name string
}

// inventoryEntry is one of the things in a pod's /teardown/inventory.json.
type inventoryEntry struct {
	Kind      Kind     `json:"kind"`
	ID        string   `json:"id"`
	State     string   `json:"state"`
	Object    string   `json:"object"`
	Addresses []string `json:"addresses"`
	Driver    string   `json:"driver"`
	HeldBy    []string `json:"heldBy"`
	// Unwatched means that its policy may have become Retain before its object went.
	Unwatched    bool `json:"unwatched"`
	KeepsAddress bool `json:"keepsAddress"`
}

// ReadInventory reads a file like a pod's /teardown/inventory.json.
func ReadInventory(file string) (Inventory, error) {
	content, err := text.ReadFile(file, maxInventoryBytes)
	if err != nil {
		return Inventory{}, err
	}
	return ParseInventory([]byte(content))
}

// ParseInventory takes JSON or YAML. It refuses what it does not understand, because a misread Kept loses data.
func ParseInventory(content []byte) (Inventory, error) {
	inventory, found := Inventory{kept: map[reference]bool{}}, false
	for document, err := range text.Documents(content, maxInventoryBytes) {
		var file *struct {
			Things    *[]inventoryEntry `json:"things"`
			OmitsKept bool              `json:"omitsKept"`
		}
		if err := cmp.Or(err, json.Unmarshal(document, &file)); err != nil {
			return Inventory{}, err
		} else if file == nil {
			continue
		} else if file.Things == nil {
			return Inventory{}, errNoThings
		}
		found, inventory.omitsKept = true, inventory.omitsKept || file.OmitsKept
		for i, entry := range *file.Things {
			if err := inventory.add(entry); err != nil {
				return Inventory{}, fmt.Errorf("things[%d].%w", i, err)
			}
		}
	}
	if !found {
		return Inventory{}, errNoThings
	}
	return inventory, nil
}

var errNoThings = errors.New("things: it is missing, so this is no inventory")

func (inv *Inventory) add(entry inventoryEntry) error {
	switch {
	case !slices.Contains([]Kind{LoadBalancer, Volume, Snapshot}, entry.Kind):
		return fmt.Errorf("kind: %q is none of LoadBalancer, Volume, Snapshot", entry.Kind)
	case !slices.Contains(entryStates, entry.State):
		return fmt.Errorf("state: %q is none of %s", entry.State, strings.Join(entryStates, ", "))
	case strings.TrimSpace(entry.ID) == "":
		return errors.New("id: it is empty")
	}
	inv.entries = append(inv.entries, entry)
	for _, name := range entry.references() {
		if entry.State == entryKept || !entry.Unwatched {
			inv.kept[name] = inv.kept[name] || entry.State == entryKept
		}
		if entry.KeepsAddress {
			inv.kept[reference{FloatingIP, strings.TrimSuffix(name.name, ".nip.io")}] = true
		}
	}
	return nil
}

// lookUp reports whether the inventory has a resource, and whether any entry says that it stays.
func (inv Inventory) lookUp(resource Resource) (known, kept bool) {
	for _, name := range referencesTo(resource.Kind, resource.ID, resource.Addresses) {
		keeps, found := inv.kept[name]
		known, kept = known || found, kept || keeps
	}
	return known, kept
}

func (e inventoryEntry) references() []reference { return referencesTo(e.Kind, e.ID, e.Addresses) }

func (e inventoryEntry) handle() Handle {
	return Handle{Kind: e.Kind, ID: plainName(e.Kind, e.ID), Controller: cmp.Or(e.Driver, strings.Join(e.HeldBy, ","))}
}

func referencesTo(kind Kind, id string, addresses []string) (references []reference) {
	for _, name := range append([]string{id}, addresses...) {
		references = append(references, reference{kind, plainName(kind, name)})
	}
	return references
}

// plainName spells a name one way. Host names and the clouds' IDs ignore case, and a PersistentVolume from before
// CSI has a URL such as aws://eu-west-1a/vol-1.
func plainName(kind Kind, name string) string {
	if kind == Volume && strings.Contains(name, "://") {
		name = path.Base(name)
	}
	return strings.ToLower(strings.TrimSuffix(strings.TrimSpace(name), "."))
}
