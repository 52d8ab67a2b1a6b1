# One setting for every build but the race detector's, so that they share a cache.
export CGO_ENABLED := 0

IMAGE ?= localhost/gardener-extension-teardown:dev
CLOUD_IMAGE ?= $(dir $(IMAGE))teardown-cloud:$(lastword $(subst :, ,$(IMAGE)))
REGISTRY ?= registry.example
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DOWNLOAD_URL ?= https://downloads.example
RELEASE = GOFLAGS="$$(go env GOFLAGS) -buildvcs=true" go run ./hack/release -registry '$(REGISTRY)' -platforms '$(PLATFORMS)' -download-url '$(DOWNLOAD_URL)'
DEV := go run ./test/cmd/dev
CRDS := charts/gardener-extension-teardown/files/crds
POLICY_CRD := pkg/internal/policy/offline/zz_generated.policy-crd.yaml
GENERATED := pkg/apis $(CRDS) $(POLICY_CRD) example/gardener \
	$(patsubst %,docs/reference/%.md,api cloud-marks commands metrics permissions reasons values)
# The packages whose tests need no node. The results of the first are never cached: Go cannot see what Helm reads.
INTEGRATION := ./test/suite/integration/restart ./test/suite/integration ./pkg/internal/extensibility
WITH_TESTS = go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./... | \
	grep -v -E '/test/suite/(integration|e2e|release|faults|bench|cloud)|/extensibility|/providertest/'
# These start no goroutine, so the race detector would only slow them down. For AWS it would compile the SDK again.
SEQUENTIAL_PATTERN := /(cloudresource|engine|plan|printable|objectname|userfile|inputs|egress|trigger|gardener|chartvalues|policy|retention|docs|externaldns|aws|step/cloud|cloud/api|cloud/rules|cmd/cloud|signed)$$
SEQUENTIAL = $(shell $(WITH_TESTS) | grep -E '$(SEQUENTIAL_PATTERN)')
CONCURRENT = $(shell $(WITH_TESTS) | grep -v -E '$(SEQUENTIAL_PATTERN)')
# The tag leaves out Go's plugin package, with which a race build cannot link zstd.
RACE_TEST := CGO_ENABLED=1 go test -race -vet=off -tags=kustomize_disable_go_plugin_support
MIN_COVERAGE := 80
SEED ?= 1

.PHONY: help demo cloud-demo practice test-cloud up down cloud-tool image dist image-push test test-fast test-oldest test-unit test-e2e test-conformance test-makers test-openstack test-openstack-e2e test-release test-faults crashes chaos bench readme registration generate check check-api verify

help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / {printf "%-17s %s\n", $$1, $$2}' Makefile

demo: ## Start the local cluster, and show three deletions on it
	@go run ./test/cmd/demo

cloud-demo: cloud-tool ## Show teardown-cloud against a mock of AWS, as any user
	@go run ./test/cmd/clouddemo '$(CURDIR)/.dev/bin/teardown-cloud'

practice: cloud-tool ## Run the tutorial's cloud and Shoot beside the local cluster, until Ctrl-C
	@go run ./test/cmd/practice

up: ## Start the local cluster, and install or upgrade the chart in it
	@$(DEV) up

down: ## Remove the local cluster, and what a crashed test run has left
	@$(DEV) down

cloud-tool: ## Build teardown-cloud as .dev/bin/teardown-cloud
	go build -ldflags='-s -w' -o .dev/bin/teardown-cloud ./cmd/teardown-cloud

image: ## Build the controller's image, named IMAGE, as dist/image.tar, and CLOUD_IMAGE as dist/cloud-image.tar
	@$(DEV) image gardener-extension-teardown '$(IMAGE)' dist/image.tar
	@$(DEV) image teardown-cloud '$(CLOUD_IMAGE)' dist/cloud-image.tar

dist: ## Build a release into dist/: binaries for PLATFORMS, the images, the chart, a krew manifest and checksums
	@$(RELEASE) dist

image-push: ## Push the images and the chart to REGISTRY
	@$(RELEASE) push

# The suites on real nodes mostly wait, so two run at a time.
test: test-fast ## Run all tests
	@$(DEV) build
	@$(MAKE) --no-print-directory --jobs=2 --output-sync=target test-faults test-e2e test-release test-conformance test-cloud

test-fast: ## Run the unit and integration tests as any user, and check their coverage; RUN=pattern picks some
	@mkdir -p .dev
	go test -vet=off -run '$(RUN)' -covermode=atomic -coverprofile=.dev/sequential.out $(SEQUENTIAL)
	$(RACE_TEST) -run '$(RUN)' -coverpkg=./pkg/... -coverprofile=.dev/concurrent.out $(CONCURRENT)
	GOGC=400 $(RACE_TEST) -count=1 -p=3 -parallel=32 -timeout=15m -run '$(RUN)' \
		-coverpkg=./pkg/... -coverprofile=.dev/coverage.out $(INTEGRATION)
	@grep -h /pkg/ .dev/sequential.out .dev/concurrent.out >> .dev/coverage.out
	@[ -n '$(RUN)' ] || go tool cover -func=.dev/coverage.out | \
		awk 'END {print "The tests cover " $$3 " of the statements under pkg/."; exit $$3 + 0 < $(MIN_COVERAGE)}'

# That API server is slow to answer the lists that the tests poll with, so fewer tests run at a time.
test-oldest: ## Run the integration tests on the oldest Kubernetes that is supported
	TEST_KUBERNETES=1.30.3 go test -count=1 -p=3 -parallel=12 -timeout=30m -run '$(RUN)' $(INTEGRATION)

test-unit: ## Run only the unit tests
	go test $(SEQUENTIAL)
	$(RACE_TEST) $(CONCURRENT)

test-e2e: ## Run the end-to-end tests on a real node; RUN=pattern picks some
	go test ./test/suite/e2e -count=1 -v -parallel=12 -timeout=45m -run '$(RUN)'

test-conformance: ## Run the tests against Gardener's and Cluster API's own code; RUN=pattern picks some
	go -C test/suite/conformance test . -count=1 -v -parallel=12 -timeout=45m -run '$(RUN)'

PROVIDER_SUITE := ./pkg/internal/cloud/providertest/providers

test-cloud: ## Run teardown-cloud against the mock clouds, as any user
	go test ./test/suite/cloud/... -count=1
	$(RACE_TEST) $(PROVIDER_SUITE) -count=1

test-makers: ## Compare teardown-cloud with the real controllers for AWS and GCP; RUN=pattern picks cases, and RECORD=true records
	go -C test/suite/makers test . -vet=off -count=1 -v -parallel=32 -timeout=30m -run '/$(RUN)' -record=$(or $(RECORD),false)
	@# Google's client is huge, and builds sooner without optimisation.
	CGO_ENABLED=0 go -C test/suite/makers/gcp test . -vet=off -gcflags='google.golang.org/api/...=-N -l -dwarf=false' \
		-count=1 -v -parallel=64 -timeout=30m -run '/$(RUN)' -record=$(or $(RECORD),false)

# The packages whose TestMain is openstackcloud.Main. Each starts servers of its own.
OPENSTACK_TESTS := ./test/suite/cloud/openstack $(PROVIDER_SUITE)

test-openstack: ## Run teardown-cloud against real OpenStack servers; RUN=pattern picks some, and RECORD=true records
	go test $(OPENSTACK_TESTS) -tags=openstack -p=1 -count=1 -v -timeout=30m -run '$(RUN)' -record=$(or $(RECORD),false)

test-openstack-e2e: ## Delete a Shoot on a real node, and clean up in real OpenStack servers
	go test ./test/suite/e2e -tags=openstack -count=1 -v -timeout=30m -run OpenStack

test-release: ## Install from a release's files, from a registry's chart and from a clone
	go test ./test/suite/release -count=1 -v -timeout=45m

test-faults: ## Run a slice of the crashes and of the chaos; SEED=N picks another, and RUN=pattern some tests
	go test ./test/suite/faults -count=1 -v -timeout=45m -run '$(RUN)' -seed=$(SEED)

crashes: ## Crash the controller at every write of a teardown
	go test ./test/suite/faults -count=1 -v -timeout=45m -run Crash -crashes=0

chaos: ## Run 200 teardowns while leaders, requests, pods and the API server fail; SEED=N varies it
	go test ./test/suite/faults -count=1 -v -timeout=45m -run Chaos -teardowns=192 -seed=$(SEED)

readme: ## Write the README's status output and its picture of a report anew
	@go run ./test/cmd/demo -readme

bench: ## Measure the controller beside its peers; RUN=pattern picks some
	go test ./test/suite/bench -count=1 -run '^$$' -bench '$(or $(RUN),.)' -benchtime=1x -timeout=3h

registration: ## Write Gardener's registration for REGISTRY, with the chart's values in the file VALUES, to dist/
	version=$$($(RELEASE) version) && go run ./hack/registration -registry '$(REGISTRY)' -version "$$version" -values '$(VALUES)' -out dist

generate: ## Regenerate the deep copies, the CRDs, the example registration and the references
	go -C hack/tools/controller-gen build -o '$(CURDIR)/.dev/bin/controller-gen' tool
	.dev/bin/controller-gen object crd paths=./pkg/apis/... output:crd:dir=$(CRDS)
	cp $(CRDS)/*_teardownpolicies.yaml $(POLICY_CRD)
	go run ./hack/registration
	go run ./hack/reference
	go run ./hack/reasons -- pkg/internal/reason/reason.go > docs/reference/reasons.md
	go run ./pkg/internal/cloud/provider/registry/reference > docs/reference/cloud-marks.md

check: check-api ## Run go vet and golangci-lint, and check that generated files are current
	@$(DEV) linter
	hack/lint
	.dev/bin/actionlint .github/workflows/*.yaml example/cloud/*-workflow.yaml
	@rm -rf .dev/generated && mkdir -p .dev/generated && tar -c $(GENERATED) | tar -x -C .dev/generated
	@$(MAKE) --no-print-directory generate
	for path in $(GENERATED); do diff -ru .dev/generated/$$path $$path || exit 1; done && rm -r .dev/generated

check-api: ## Check that the exported Go API of the release is unchanged
	hack/check-api

verify: ## Run all that CI runs
	.ci/run
