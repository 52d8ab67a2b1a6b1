# What "teardown-cloud -o json" prints, written as YAML to have comments. Most fields are absent when they are empty.
version: 1
account: "123456789012"            # The first entry of "looked".
region: eu-west-1

looked:                            # Each account and region.
- account: "123456789012"
  region: eu-west-1
  kinds: [LoadBalancer, Volume]    # These kinds were listed.
  notChecked:                      # These kinds were not.
  - {kind: Snapshot, cause: "...", permission: "ec2:DescribeSnapshots"}
  searched: []                     # The other services in which the cluster's ID was looked for.
  notSearched: []                  # Those in which that has failed.

clusters:
- id: shop
  life: NoSign                     # Alive, Unsure or NoSign.
  why: ""                          # The sign of life.
  noTrace: false                   # true: nothing has this ID. "similar" then has the IDs that you may have meant.
  withheld: ""                     # Why nothing of this cluster may be deleted.
  newest: "2026-01-01T03:05:00Z"   # When its newest resource was made.
  left: 1                          # How many of its resources are Left.
  monthlyCost: 50                  # What those cost, in US dollars.
  unpriced: 0                      # How many of those have no price.

resources:
- kind: Volume
  id: vol-0a1b2c3d                 # On AWS, a load balancer's ID is its ARN, or the name of a classic load balancer.
  state: Left                      # Left, Deleted or Kept.
  reason: no inventory says that it was meant to go
  deletable: false                 # true: it is Left, although the rules allow its deletion.
  deleting: false                  # true: the cloud has accepted the deletion, and still lists the resource.
  name: pvc-orders                 # What the resource was made for.
  addresses: []                    # A load balancer's addresses.
  clusterID: shop                  # Set by orphans, and with several cluster IDs.
  account: "123456789012"
  region: eu-west-1
  created: "2026-01-01T03:05:00Z"  # This field and the next three are set where they are known.
  type: gp2
  size: 500                        # In GiB.
  monthlyCost: 50

platform: []                       # Resources that have the cluster's ID, and that the cluster's platform deletes.
unattributed: []                   # Resources of no known cluster.
unmatchedLiving: []                # The names of --living that match nothing.
prices: "..."                      # The source and the date of the prices.

# The entries of the inventory that the cloud no longer has.
gone: []
# The entries of the inventory that are missing in a place that shows nothing of the cluster. If you are sure of the
# place, pass both --expect-account and --expect-region. The entries then count as gone.
notFound: []

error: "..."                       # Why the program did not finish. The lists may then be incomplete.
reason: CloudNotChecked            # One of docs/reference/reasons.md.
partial: true                      # true: the error is only about kinds that were not checked.
