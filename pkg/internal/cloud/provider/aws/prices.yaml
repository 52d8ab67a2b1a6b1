# List prices in US dollars. Copy this file, and pass your copy with --prices.
#
# A resource takes the row that names most of its provider, kind, type and region. One without a row has no price. A month
# has 730 hours. Traffic, capacity units and provisioned IOPS are left out. A snapshot is priced at its volume's size,
# which is more than most snapshots cost.
#
# The date is that of this table, which no program keeps current. Check the prices before you rely on a figure.
date: "2026-12-31"
source: AWS list prices for us-east-1, from aws.amazon.com/ebs/pricing, /elasticloadbalancing/pricing and /vpc/pricing
prices:
- {provider: aws, kind: LoadBalancer, type: classic, perMonth: 18.25}
- {provider: aws, kind: LoadBalancer, type: application, perMonth: 16.43}
- {provider: aws, kind: LoadBalancer, type: network, perMonth: 16.43}
- {provider: aws, kind: LoadBalancer, type: gateway, perMonth: 9.13}
- {provider: aws, kind: FloatingIP, perMonth: 3.65}
- {provider: aws, kind: Volume, type: gp3, perGiB: 0.08}
- {provider: aws, kind: Volume, type: gp2, perGiB: 0.10}
- {provider: aws, kind: Volume, type: io1, perGiB: 0.125}
- {provider: aws, kind: Volume, type: io2, perGiB: 0.125}
- {provider: aws, kind: Volume, type: st1, perGiB: 0.045}
- {provider: aws, kind: Volume, type: sc1, perGiB: 0.015}
- {provider: aws, kind: Volume, type: standard, perGiB: 0.05}
- {provider: aws, kind: Snapshot, perGiB: 0.05}
# These are free.
- {provider: aws, kind: TargetGroup, perMonth: 0}
- {provider: aws, kind: SecurityGroup, perMonth: 0}
- {provider: aws, kind: SecurityGroupRule, perMonth: 0}
- {provider: aws, kind: NetworkInterface, perMonth: 0}
- {provider: aws, kind: DNSRecord, perMonth: 0}
- {provider: aws, kind: LaunchTemplate, perMonth: 0}
- {provider: aws, kind: InstanceProfile, perMonth: 0}
