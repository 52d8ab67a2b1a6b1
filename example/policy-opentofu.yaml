# Destroys what OpenTofu made for a cluster, and proves that the state is empty.
#
# The state is in OpenTofu's Kubernetes backend, in the namespace tofu-state, with
# secret_suffix = "<the cluster's UID>-infra". A cluster without a state counts as clean.
# The image needs tofu and a shell. For real providers, add their provider blocks to the module and
# their credentials as inputs.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: opentofu
spec:
  selector:
    matchLabels: {infrastructure: opentofu}
  steps:
  - name: destroy
    pod:
      runIn: WorkNamespace
      verify:
        command: [sh, /module/verify.sh]
      template:
        spec:
          serviceAccountName: opentofu
          # After TERM, tofu finishes the calls in flight, saves the state and unlocks it.
          terminationGracePeriodSeconds: 300
          containers:
          - name: main
            image: localhost/tofu:dev
            command: [sh, /module/destroy.sh]
            env:
            - {name: HOME, value: /tmp}
            - {name: TF_IN_AUTOMATION, value: "true"}
            volumeMounts:
            - {name: module, mountPath: /module}
          volumes:
          - name: module
            configMap: {name: opentofu}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: opentofu
  namespace: teardown-work
data:
  main.tf: |
    terraform {
      backend "kubernetes" {
        namespace         = "tofu-state"
        in_cluster_config = true
      }
    }
  init.sh: |
    set -eu
    cd "$(mktemp -d)"
    cp /module/main.tf .
    tofu init -no-color -input=false -backend-config="secret_suffix=$TEARDOWN_CLUSTER_UID-infra"
  destroy.sh: |
    . /module/init.sh
    exec tofu destroy -no-color -input=false -auto-approve -lock-timeout=1m
  verify.sh: |
    . /module/init.sh
    tofu state list > left
    if [ ! -s left ]; then
      echo "the state is empty" | tee /dev/termination-log
      exit 0
    fi
    cat left
    things=$(head -n 20 left | sed 's/["\\]/\\&/g; s/.*/{"kind":"Resource","id":"&"}/' | tr '\n' ,)
    printf '{"message":"the state is not empty","leftovers":[%s]}' "${things%,}" > /dev/termination-log
    exit 1
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: opentofu
  namespace: teardown-work
---
apiVersion: v1
kind: Namespace
metadata:
  name: tofu-state
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: opentofu
  namespace: tofu-state
rules:
- apiGroups: [""]
  resources: [secrets]
  verbs: [create, get, list, update, delete]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create, get, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: opentofu
  namespace: tofu-state
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: opentofu}
subjects:
- {kind: ServiceAccount, name: opentofu, namespace: teardown-work}
