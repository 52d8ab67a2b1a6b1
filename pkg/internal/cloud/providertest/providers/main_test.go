// Package providers runs the suite of package providertest for each cloud. It is not under test/, which cannot import
// internal packages.
package providers

import (
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

func TestMain(m *testing.M) { openstackcloud.Main(m) }
