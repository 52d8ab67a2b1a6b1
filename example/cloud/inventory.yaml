# The format of an inventory, with every key. A step's Pod gets it as JSON, in /teardown/inventory.json.
# "teardown-cloud --inventory FILE" reads JSON or YAML, and refuses an unknown key, kind or state.
# If you write the file yourself, you need only "things", and in each entry only "kind", "id" and "state".
things:
- kind: Volume                     # LoadBalancer, Volume or Snapshot
  id: vol-0a1b2c3d                 # The handle or the address, or else the object's name. Use it in "resolved".
  state: Unconfirmed               # With every state but Kept, the resource is meant to go.
  driver: ebs.csi.aws.com          # The CSI driver of a volume or a snapshot.
  unwatched: false                 # true: the object was not seen during the deletion, so its policy may be Retain by now.
- {kind: Volume, id: vol-0e4f5a6b, state: Kept}
- kind: LoadBalancer
  id: lb-7.example.com
  state: Unconfirmed
  addresses: [lb-7.example.com]
  objectKind: Service              # The Kubernetes object that the resource was made for.
  object: shop/web
  uid: 9b1d6c1e-3f0a-4c57-8a52-0d2f4e7b6a10
  keepsAddress: false              # true: the Service has asked OpenStack to keep its floating IP.
  heldBy: []                       # Its last finalizers, other than service.kubernetes.io/load-balancer-cleanup.

# During the deletion, the time of the latest list. Before the deletion, the time of the latest change.
# It is null if the cluster was never listed.
takenAt: "2026-01-01T03:05:00Z"
# The time from takenAt to the start of the attempt.
ageSeconds: 412
# When the controller began to watch.
watchedSince: "2026-01-01T03:00:02Z"
# true: an entry that is Kept did not fit. A disk that the file lacks may then be meant to stay.
omitsKept: false
# Why the inventory is out of date or incomplete. The key is absent if there is no problem.
# problem: ...

# The UID of the namespace kube-system, which shows the owner of ingress-gce's resources on GCP. Only you add it.
# A Pod's file lacks it, because a cluster's owner may be able to forge it.
# kubeSystemUID: ...
