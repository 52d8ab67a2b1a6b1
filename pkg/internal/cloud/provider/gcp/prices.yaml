# List prices in US dollars, in the form of ../aws/prices.yaml. They were not checked against Google's price list.
#
# A forwarding rule is priced as one of a region's first five, which share that price. Each further one costs $7.30.
date: "2026-12-31"
source: GCP list prices for us-central1
prices:
- {provider: gcp, kind: LoadBalancer, perMonth: 18.25}
- {provider: gcp, kind: FloatingIP, type: EXTERNAL, perMonth: 7.30}
- {provider: gcp, kind: Volume, type: pd-standard, perGiB: 0.04}
- {provider: gcp, kind: Volume, type: pd-balanced, perGiB: 0.10}
- {provider: gcp, kind: Volume, type: pd-ssd, perGiB: 0.17}
- {provider: gcp, kind: Volume, type: pd-extreme, perGiB: 0.125}
- {provider: gcp, kind: Volume, type: hyperdisk-balanced, perGiB: 0.08}
- {provider: gcp, kind: Volume, type: regional-pd-standard, perGiB: 0.08}
- {provider: gcp, kind: Volume, type: regional-pd-balanced, perGiB: 0.20}
- {provider: gcp, kind: Volume, type: regional-pd-ssd, perGiB: 0.34}
- {provider: gcp, kind: Snapshot, perGiB: 0.05}
- {provider: gcp, kind: Share, type: STANDARD, perGiB: 0.16}
- {provider: gcp, kind: Share, type: BASIC_HDD, perGiB: 0.16}
- {provider: gcp, kind: Share, type: PREMIUM, perGiB: 0.30}
- {provider: gcp, kind: Share, type: BASIC_SSD, perGiB: 0.30}
- {provider: gcp, kind: Share, type: ZONAL, perGiB: 0.25}
- {provider: gcp, kind: Share, type: REGIONAL, perGiB: 0.45}
- {provider: gcp, kind: Share, type: ENTERPRISE, perGiB: 0.45}
# These are free.
- {provider: gcp, kind: FloatingIP, type: INTERNAL, perMonth: 0}
- {provider: gcp, kind: LoadBalancerPart, perMonth: 0}
- {provider: gcp, kind: SecurityGroup, perMonth: 0}
- {provider: gcp, kind: Route, perMonth: 0}
- {provider: gcp, kind: DNSRecord, perMonth: 0}
