# One setting for every build but the race detector's, so that they share a cache.
export CGO_ENABLED := 0
# The linter's cache holds paths. Shared, it fails on those of a checkout that has been removed.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.dev/lint-cache

IMAGE ?= localhost/gardener-extension-teardown:dev
REGISTRY ?= registry.example
DEV := go run ./test/dev
CRDS := charts/gardener-extension-teardown/files/crds
POLICY_CRD := pkg/internal/manifest/zz_generated.policy-crd.yaml
UNIT = $(shell go list ./... | grep -v -e /test/e2e -e /test/bench)

.NOTPARALLEL:
.PHONY: help demo up down image test test-unit test-e2e test-conformance bench registration generate check verify

help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / {printf "%-10s %s\n", $$1, $$2}' Makefile

demo: up ## Show three deletions on the local cluster
	@go run ./test/demo

up: ## Start the local cluster, and install or upgrade the chart in it
	@$(DEV) up

down: ## Remove the local cluster, and what a crashed test run has left
	@$(DEV) down

image: ## Build the controller's image, named IMAGE, as dist/image.tar
	@$(DEV) image '$(IMAGE)' dist/image.tar

test: test-unit test-e2e test-conformance ## Run all tests

test-unit: ## Run the unit tests, with the race detector
	CGO_ENABLED=1 go test -race $(UNIT)

test-e2e: ## Run the end-to-end tests on a real node; RUN=pattern picks some
	go test ./test/e2e -count=1 -v -parallel=12 -timeout=45m -run '$(RUN)'

test-conformance: ## Run the tests against Gardener's and Cluster API's own code; RUN=pattern picks some
	go -C test/conformance test . -count=1 -v -parallel=12 -timeout=45m -run '$(RUN)'

bench: ## Measure the sweep beside kubectl; RUN=pattern picks some
	go test ./test/bench -count=1 -run '^$$' -bench '$(or $(RUN),.)' -benchtime=1x -timeout=3h

registration: ## Write Gardener's registration for REGISTRY, with the chart's values in the file VALUES, to dist/
	go run ./hack/registration -registry '$(REGISTRY)' -values '$(VALUES)' -out dist

generate: ## Regenerate the deep copies, the CRDs and the example registration
	go -C hack/tools/controller-gen build -o '$(CURDIR)/.dev/bin/controller-gen' tool
	.dev/bin/controller-gen object crd paths=./pkg/apis/... output:crd:dir=$(CRDS)
	cp $(CRDS)/*_teardownpolicies.yaml $(POLICY_CRD)
	go run ./hack/registration

check: ## Run go vet and golangci-lint, and check that generated files are current
	@$(DEV) linter
	for module in . test/conformance; do \
		(cd $$module && go vet ./... && '$(CURDIR)/.dev/bin/golangci-lint' run && go mod tidy -diff) || exit 1; \
	done
	cmp $(CRDS)/*_teardownpolicies.yaml $(POLICY_CRD)
	@mkdir -p .dev && rm -rf .dev/generated && mkdir .dev/generated && cp -R pkg/apis $(CRDS) example/gardener .dev/generated
	@$(MAKE) --no-print-directory generate
	diff -ru .dev/generated/apis pkg/apis && diff -ru .dev/generated/crds $(CRDS) && diff -ru .dev/generated/gardener example/gardener && rm -r .dev/generated

verify: check test ## Run all that CI runs
