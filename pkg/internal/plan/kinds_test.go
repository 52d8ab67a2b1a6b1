package plan_test

import (
	_ "github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/kinds" // the tests' policies have real steps
)
