package main

import (
	"cmp"
	"fmt"
	"io/fs"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"
)

// readGardenSettings takes those of the chart's values that also concern the garden.
func (r *registration) readGardenSettings(chart fs.FS) error {
	var settings struct {
		Observe  bool `json:"observe"`
		Receipts struct {
			ArchiveNamespace string `json:"archiveNamespace"`
		} `json:"receipts"`
	}
	defaults, err := fs.ReadFile(chart, "values.yaml")
	if err := cmp.Or(err, yaml.Unmarshal(defaults, &settings), yaml.Unmarshal([]byte(r.Values), &settings)); err != nil {
		return err
	}
	r.Observe, r.ArchiveNamespace = settings.Observe, settings.Receipts.ArchiveNamespace
	if problems := validation.IsDNS1123Label(r.ArchiveNamespace); r.ArchiveNamespace != "" && len(problems) > 0 {
		return fmt.Errorf("receipts.archiveNamespace: %s", problems[0])
	}
	for _, resource := range []string{"teardownreceipts", "teardownkeys"} {
		crd, err := fs.ReadFile(chart, "files/crds/teardown.extensions.gardener.cloud_"+resource+".yaml")
		if err != nil {
			return err
		}
		r.ReceiptCRDs += string(crd)
	}
	return nil
}
