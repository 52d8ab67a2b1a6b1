# Lets the group on-call read teardowns and their logs, rehearse, retry, skip and release them, and resolve leftovers.
# The commands start, approve and rerun each take a further verb of that name.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: teardown-on-call
rules:
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardowns, teardownpolicies]
  verbs: [get, list, watch]
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardowns]
  verbs: [patch, rehearse, skip, release, resolve]
# For "kubectl teardown status" to notice that the controller is down.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [gardener-extension-teardown-leader-election]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: teardown-on-call
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: teardown-on-call}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: on-call}
---
# For the live logs of a Shoot's pods, bind a Role like this one, without secrets, in its control-plane namespace.
# The work namespace also holds the copies of clusters' credentials, so this reaches those too.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: teardown-logs
  namespace: teardown-work
rules:
- apiGroups: [""]
  resources: [secrets, pods/log]
  verbs: [get]
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: teardown-logs
  namespace: teardown-work
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: teardown-logs}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: on-call}
