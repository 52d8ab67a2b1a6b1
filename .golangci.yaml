version: "2"
run:
  timeout: 30m
  build-tags: [openstack]
linters:
  enable: [bodyclose, copyloopvar, depguard, durationcheck, errorlint, forbidigo, gocritic, gocyclo, intrange, lll, loggercheck,
    misspell, nilerr, noctx, nolintlint, revive, unconvert, unparam, usestdlibvars, whitespace]
  settings:
    forbidigo:
      analyze-types: true
      forbid:
      - {pattern: '^v1alpha1\.Cluster\.Shoot$', msg: only Gardener's trigger knows a Shoot; add a method to Cluster}
    gocyclo:
      min-complexity: 20
    # golines wraps code at 120 columns. This catches the comments and strings that it cannot wrap.
    lll:
      line-length: 140
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way; docs/contributing/architecture.md has the picture.
    depguard:
      rules:
        public:
          files: ["**/pkg/podrunner/*.go", "**/pkg/apis/**"]
          deny:
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal, desc: the public packages stand by themselves}
          - {pkg: sigs.k8s.io/controller-runtime, desc: the public packages stand by themselves}
        pure:
          files: ["**/pkg/internal/engine/*.go", "**/pkg/internal/plan/*.go", "**/pkg/internal/cloudresource/*.go", "!$test"]
          deny:
          - {pkg: sigs.k8s.io/controller-runtime, desc: the engine and the plan hold no client}
          - {pkg: k8s.io/client-go, desc: the engine and the plan hold no client}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner, desc: the engine and the plan run nothing}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step, desc: the engine and the plan run nothing}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger, desc: the engine and the plan know no kind of cluster}
        triggers:
          files: ["**/pkg/internal/trigger/**", "!**/trigger/uninstall/*.go"]
          list-mode: lax
          # Cluster API's trigger is the resource trigger with rules of its own.
          allow: [github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/resource]
          deny:
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/, desc: triggers do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step, desc: a trigger never runs a step}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine, desc: a trigger only reads the verdict}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller, desc: a trigger only reads the verdict}
        steps:
          files: ["**/pkg/internal/step/**", "!**/step/kinds/*.go", "!**/step/cloud/model_*_test.go"]
          deny:
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/pod, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/job, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/fence, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/sweep, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/loadbalancer, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/volume, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/http, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/cloud, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/approval, desc: steps do not import each other}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger, desc: a step knows no kind of cluster}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine, desc: retries are the engine's alone}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller, desc: a step reports through its journal}
        inventory:
          files: ["**/pkg/internal/inventory/**", "**/pkg/internal/clusteraccess/**"]
          deny:
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step, desc: steps use the inventory and the connection}
        clouds:
          files: ["**/pkg/internal/cloud/**"]
          deny:
          - {pkg: k8s.io/client-go, desc: teardown-cloud needs no cluster}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/apis, desc: teardown-cloud needs no cluster}
        controllers:
          files: ["**/pkg/internal/controller/**", "!$test"]
          deny:
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/, desc: a controller knows no kind of step}
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger, desc: a controller knows no kind of cluster}
        gardener:
          files: ["**/pkg/internal/**", "!**/trigger/gardener/*.go", "!$test"]
          deny:
          - {pkg: github.com/gardener/gardener/pkg/apis, desc: only Gardener's trigger knows a Shoot}
        product:
          files: ["**/pkg/**", "**/cmd/**", "**/hack/**", "!**/test/cmd/**", "!**/extensibility/*_test.go", "!**/providertest/providers/*_test.go"]
          deny:
          - {pkg: github.com/cluster-teardown/gardener-extension-teardown/test, desc: the product does not depend on its tests}
          - {pkg: github.com/gardener/gardener/extensions/pkg/terraformer, desc: it is deprecated}
  exclusions:
    presets: [std-error-handling]
    rules:
    - {path: '_test\.go|^test/framework/scenario/', linters: [revive], text: dot-imports}
    - {path: ^test/framework/scenario/, linters: [staticcheck], text: ST1001}
    - {path: '_test\.go|^test/|^pkg/apis/|/trigger/gardener/', linters: [forbidigo]}
    # Tests hold YAML and expected output. A marker cannot be wrapped.
    - {path: '_test\.go|^test/', linters: [lll]}
    - {source: '^\s*// \+kubebuilder', linters: [lll]}
formatters:
  enable: [gofmt, goimports, golines]
  settings:
    golines:
      max-len: 120
      tab-len: 1
      reformat-tags: false
      chain-split-dots: true
    goimports:
      local-prefixes: [github.com/cluster-teardown/gardener-extension-teardown]
