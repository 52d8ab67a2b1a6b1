package gcp

import (
	"cmp"
	"context"
	"path"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	filestoreDriver = "filestore.csi.storage.gke.io"
	// The driver spells its labels with underscores.
	filestoreCreatedBy, filestoreDriverLabel = "storage_gke_io_created-by", "filestore_csi_storage_gke_io"
	filestoreVolumeLabel, multishareLabel    = "kubernetes_io_created-for_pv_name", "storage_gke_io_storage-class-id"
)

// filestoreItem is an instance or a backup.
type filestoreItem struct {
	Path      link              `json:"name"`
	Labels    map[string]string `json:"labels"`
	Created   time.Time         `json:"createTime"`
	State     status            `json:"state"`
	Tier      string            `json:"tier"`
	Protected bool              `json:"deletionProtectionEnabled"`
	Shares    []struct {
		Name   string `json:"name"`
		SizeGB int64  `json:"capacityGb,string"`
	} `json:"fileShares"`
}

func (p *project) listFilestore(ctx context.Context, kind api.Kind) (resources []provider.Resource, _ error) {
	collection, maker := "instances", shareMaker
	if kind == api.Backup {
		collection, maker = "backups", backupMaker
	}
	ask := listRequest("file."+collection+".list", filestoreURL+p.path()+"/locations/-/"+collection)
	all, err := readPages(ctx, p.client, ask, plainItems[filestoreItem])
	for _, one := range all {
		name := one.Path.name()
		resource := p.describe(
			item{Self: one.Path, Name: name, Labels: one.Labels, Created: one.Created, Status: one.State},
			kind,
		)
		resource.Owners, resource.Type, resource.Aliases = ownersByLabels(one.Labels), one.Tier, []string{name}
		if one.Labels[filestoreCreatedBy] == filestoreDriverLabel {
			resource.Maker, resource.MadeFor = maker, cmp.Or(
				one.Labels[filestoreVolumeLabel],
				provider.ObjectOfDisk(kind.InInventory(), name),
			)
		}
		for _, share := range one.Shares {
			handle := path.Join("modeInstance", path.Base(one.Path.scope()), name, share.Name)
			resource.Addresses, resource.Size = append(resource.Addresses, handle), resource.Size+share.SizeGB
		}
		switch {
		case one.Protected:
			resource.Protection = "it has deletion protection"
		case one.Labels[multishareLabel] != "":
			resource.Doubt = "it holds the shares of several PersistentVolumes, of which some may be meant to stay"
		case kind == api.Share && resource.Maker != nil && resource.MadeFor != name:
			resource.Doubt = "its labels name the PersistentVolume " + resource.MadeFor + ", so it may be a copy"
		}
		resources = append(resources, resource)
	}
	return resources, err
}
