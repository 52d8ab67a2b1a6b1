# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- call: ec2:CreateSecurityGroup
  creates: '{groupId-8}'
  params:
    GroupDescription: Security group for Kubernetes ELB a936e8c2dd30c715256a8bdb26e55014
      (shop/web)
    GroupName: k8s-elb-a936e8c2dd30c715256a8bdb26e55014
    TagSpecification.1.ResourceType: security-group
    TagSpecification.1.Tag.1.Key: kubernetes.io/cluster/shoot--a--prod
    TagSpecification.1.Tag.1.Value: owned
    VpcId: '{vpc}'
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{groupId-8}'
    IpPermissions.1.FromPort: "3"
    IpPermissions.1.IpProtocol: icmp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.ToPort: "4"
    IpPermissions.2.FromPort: "443"
    IpPermissions.2.IpProtocol: tcp
    IpPermissions.2.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.2.ToPort: "443"
- call: elb:CreateLoadBalancer
  params:
    Listeners.member.1.InstancePort: "30443"
    Listeners.member.1.InstanceProtocol: tcp
    Listeners.member.1.LoadBalancerPort: "443"
    Listeners.member.1.Protocol: tcp
    LoadBalancerName: a936e8c2dd30c715256a8bdb26e55014
    SecurityGroups.member.1: '{groupId-8}'
    Subnets.member.1: '{subnet-of-shoot--a--prod}'
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/web
- call: elb:ModifyLoadBalancerAttributes
  params:
    LoadBalancerAttributes.AccessLog.Enabled: "false"
    LoadBalancerAttributes.ConnectionDraining.Enabled: "false"
    LoadBalancerAttributes.ConnectionSettings.IdleTimeout: "60"
    LoadBalancerAttributes.CrossZoneLoadBalancing.Enabled: "false"
    LoadBalancerName: a936e8c2dd30c715256a8bdb26e55014
- call: elb:ConfigureHealthCheck
  params:
    HealthCheck.HealthyThreshold: "2"
    HealthCheck.Interval: "10"
    HealthCheck.Target: TCP:30443
    HealthCheck.Timeout: "5"
    HealthCheck.UnhealthyThreshold: "6"
    LoadBalancerName: a936e8c2dd30c715256a8bdb26e55014
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.Groups.1.GroupId: '{groupId-8}'
    IpPermissions.1.IpProtocol: "-1"
- call: elb:RegisterInstancesWithLoadBalancer
  params:
    Instances.member.1.InstanceId: '{node-of-shoot--a--prod}'
    LoadBalancerName: a936e8c2dd30c715256a8bdb26e55014
- call: ec2:CreateVolume
  creates: '{volumeId-9}'
  params:
    AvailabilityZone: eu-west-1a
    ClientToken: f2868e1aa7cab669517cd9f5ab1b7957c0b92df38fef583267e34e1acc8253fe
    Encrypted: "false"
    MultiAttachEnabled: "false"
    Size: "1"
    TagSpecification.1.ResourceType: volume
    TagSpecification.1.Tag.1.Key: CSIVolumeName
    TagSpecification.1.Tag.1.Value: pvc-1
    TagSpecification.1.Tag.2.Key: KubernetesCluster
    TagSpecification.1.Tag.2.Value: shoot--a--prod
    TagSpecification.1.Tag.3.Key: Name
    TagSpecification.1.Tag.3.Value: shoot--a--prod-dynamic-pvc-1
    TagSpecification.1.Tag.4.Key: ebs.csi.aws.com/cluster
    TagSpecification.1.Tag.4.Value: "true"
    TagSpecification.1.Tag.5.Key: ebs.csi.aws.com/cluster-name
    TagSpecification.1.Tag.5.Value: shoot--a--prod
    TagSpecification.1.Tag.6.Key: kubernetes.io/cluster/shoot--a--prod
    TagSpecification.1.Tag.6.Value: owned
    TagSpecification.1.Tag.7.Key: kubernetes.io/created-for/pv/name
    TagSpecification.1.Tag.7.Value: pvc-1
    TagSpecification.1.Tag.8.Key: kubernetes.io/created-for/pvc/name
    TagSpecification.1.Tag.8.Value: data
    TagSpecification.1.Tag.9.Key: kubernetes.io/created-for/pvc/namespace
    TagSpecification.1.Tag.9.Value: shop
    VolumeType: gp3
- call: ec2:CreateSnapshot
  creates: '{snapshotId-10}'
  params:
    Description: Created by AWS EBS CSI driver for volume {volumeId-9}
    TagSpecification.1.ResourceType: snapshot
    TagSpecification.1.Tag.1.Key: CSIVolumeSnapshotName
    TagSpecification.1.Tag.1.Value: snapshot-of-pvc-1
    TagSpecification.1.Tag.2.Key: Name
    TagSpecification.1.Tag.2.Value: shoot--a--prod-dynamic-snapshot-of-pvc-1
    TagSpecification.1.Tag.3.Key: ebs.csi.aws.com/cluster
    TagSpecification.1.Tag.3.Value: "true"
    TagSpecification.1.Tag.4.Key: ebs.csi.aws.com/cluster-name
    TagSpecification.1.Tag.4.Value: shoot--a--prod
    TagSpecification.1.Tag.5.Key: kubernetes.io/cluster/shoot--a--prod
    TagSpecification.1.Tag.5.Value: owned
    VolumeId: '{volumeId-9}'
- call: ec2:CreateSecurityGroup
  creates: '{groupId-11}'
  params:
    GroupDescription: Security group for Kubernetes ELB a8ef86c68add3b280f72b98f3507d4ea
      (shop/web)
    GroupName: k8s-elb-a8ef86c68add3b280f72b98f3507d4ea
    TagSpecification.1.ResourceType: security-group
    TagSpecification.1.Tag.1.Key: kubernetes.io/cluster/shoot--a--prod2
    TagSpecification.1.Tag.1.Value: owned
    VpcId: '{vpc}'
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{groupId-11}'
    IpPermissions.1.FromPort: "3"
    IpPermissions.1.IpProtocol: icmp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.ToPort: "4"
    IpPermissions.2.FromPort: "443"
    IpPermissions.2.IpProtocol: tcp
    IpPermissions.2.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.2.ToPort: "443"
- call: elb:CreateLoadBalancer
  params:
    Listeners.member.1.InstancePort: "30443"
    Listeners.member.1.InstanceProtocol: tcp
    Listeners.member.1.LoadBalancerPort: "443"
    Listeners.member.1.Protocol: tcp
    LoadBalancerName: a8ef86c68add3b280f72b98f3507d4ea
    SecurityGroups.member.1: '{groupId-11}'
    Subnets.member.1: '{subnet-of-shoot--a--prod2}'
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod2
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/web
- call: elb:ModifyLoadBalancerAttributes
  params:
    LoadBalancerAttributes.AccessLog.Enabled: "false"
    LoadBalancerAttributes.ConnectionDraining.Enabled: "false"
    LoadBalancerAttributes.ConnectionSettings.IdleTimeout: "60"
    LoadBalancerAttributes.CrossZoneLoadBalancing.Enabled: "false"
    LoadBalancerName: a8ef86c68add3b280f72b98f3507d4ea
- call: elb:ConfigureHealthCheck
  params:
    HealthCheck.HealthyThreshold: "2"
    HealthCheck.Interval: "10"
    HealthCheck.Target: TCP:30443
    HealthCheck.Timeout: "5"
    HealthCheck.UnhealthyThreshold: "6"
    LoadBalancerName: a8ef86c68add3b280f72b98f3507d4ea
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod2}'
    IpPermissions.1.Groups.1.GroupId: '{groupId-11}'
    IpPermissions.1.IpProtocol: "-1"
- call: elb:RegisterInstancesWithLoadBalancer
  params:
    Instances.member.1.InstanceId: '{node-of-shoot--a--prod2}'
    LoadBalancerName: a8ef86c68add3b280f72b98f3507d4ea
- call: ec2:CreateSecurityGroup
  creates: '{groupId-12}'
  params:
    GroupDescription: '[k8s] Managed SecurityGroup for LoadBalancer'
    GroupName: k8s-shop-db-0bc147b977
    TagSpecification.1.ResourceType: security-group
    TagSpecification.1.Tag.1.Key: kubernetes.io/cluster/shoot--a--prod2
    TagSpecification.1.Tag.1.Value: owned
    VpcId: '{vpc}'
- call: elbv2:CreateLoadBalancer
  creates: '{LoadBalancerArn-13}'
  params:
    Name: ab173526a5b704cd31f6dce0be543fc7
    SecurityGroups.member.1: '{groupId-12}'
    SubnetMappings.member.1.SubnetId: '{subnet-of-shoot--a--prod2}'
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod2
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/db
    Type: network
- call: elbv2:CreateTargetGroup
  creates: '{TargetGroupArn-14}'
  params:
    HealthCheckIntervalSeconds: "30"
    HealthCheckPort: traffic-port
    HealthCheckProtocol: TCP
    HealthyThresholdCount: "3"
    Name: k8s-shop-db-12dea0e183
    Port: "30444"
    Protocol: TCP
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod2
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/db
    TargetType: instance
    UnhealthyThresholdCount: "3"
    VpcId: '{vpc}'
- call: elbv2:RegisterTargets
  params:
    TargetGroupArn: '{TargetGroupArn-14}'
    Targets.member.1.Id: '{node-of-shoot--a--prod2}'
    Targets.member.1.Port: "30444"
- call: elbv2:CreateListener
  creates: '{ListenerArn-15}'
  params:
    DefaultActions.member.1.TargetGroupArn: '{TargetGroupArn-14}'
    DefaultActions.member.1.Type: forward
    LoadBalancerArn: '{LoadBalancerArn-13}'
    Port: "443"
    Protocol: TCP
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod2
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/db
- call: elbv2:ModifyLoadBalancerAttributes
  params:
    Attributes.member.1.Key: access_logs.s3.enabled
    Attributes.member.1.Value: "false"
    LoadBalancerArn: '{LoadBalancerArn-13}'
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{groupId-12}'
    IpPermissions.1.FromPort: "3"
    IpPermissions.1.IpProtocol: icmp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.ToPort: "4"
    IpPermissions.2.FromPort: "443"
    IpPermissions.2.IpProtocol: tcp
    IpPermissions.2.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.2.ToPort: "443"
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod2}'
    IpPermissions.1.FromPort: "30444"
    IpPermissions.1.IpProtocol: tcp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/client=ab173526a5b704cd31f6dce0be543fc7
    IpPermissions.1.ToPort: "30444"
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod2}'
    IpPermissions.1.FromPort: "3"
    IpPermissions.1.IpProtocol: icmp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/mtu
    IpPermissions.1.ToPort: "4"
- call: ec2:CreateVolume
  creates: '{volumeId-16}'
  params:
    AvailabilityZone: eu-west-1a
    ClientToken: 02309f4c8f81004fb6523edcb00ae4c1b62348a3afce5a509f8788588606cb4d
    Encrypted: "false"
    MultiAttachEnabled: "false"
    Size: "1"
    TagSpecification.1.ResourceType: volume
    TagSpecification.1.Tag.1.Key: CSIVolumeName
    TagSpecification.1.Tag.1.Value: pvc-2
    TagSpecification.1.Tag.2.Key: KubernetesCluster
    TagSpecification.1.Tag.2.Value: shoot--a--prod2
    TagSpecification.1.Tag.3.Key: Name
    TagSpecification.1.Tag.3.Value: shoot--a--prod2-dynamic-pvc-2
    TagSpecification.1.Tag.4.Key: ebs.csi.aws.com/cluster
    TagSpecification.1.Tag.4.Value: "true"
    TagSpecification.1.Tag.5.Key: ebs.csi.aws.com/cluster-name
    TagSpecification.1.Tag.5.Value: shoot--a--prod2
    TagSpecification.1.Tag.6.Key: kubernetes.io/cluster/shoot--a--prod2
    TagSpecification.1.Tag.6.Value: owned
    TagSpecification.1.Tag.7.Key: kubernetes.io/created-for/pv/name
    TagSpecification.1.Tag.7.Value: pvc-2
    TagSpecification.1.Tag.8.Key: kubernetes.io/created-for/pvc/name
    TagSpecification.1.Tag.8.Value: data
    TagSpecification.1.Tag.9.Key: kubernetes.io/created-for/pvc/namespace
    TagSpecification.1.Tag.9.Value: shop
    VolumeType: gp3
- call: ec2:CreateSnapshot
  creates: '{snapshotId-17}'
  params:
    Description: Created by AWS EBS CSI driver for volume {volumeId-16}
    TagSpecification.1.ResourceType: snapshot
    TagSpecification.1.Tag.1.Key: CSIVolumeSnapshotName
    TagSpecification.1.Tag.1.Value: snapshot-of-pvc-2
    TagSpecification.1.Tag.2.Key: Name
    TagSpecification.1.Tag.2.Value: shoot--a--prod2-dynamic-snapshot-of-pvc-2
    TagSpecification.1.Tag.3.Key: ebs.csi.aws.com/cluster
    TagSpecification.1.Tag.3.Value: "true"
    TagSpecification.1.Tag.4.Key: ebs.csi.aws.com/cluster-name
    TagSpecification.1.Tag.4.Value: shoot--a--prod2
    TagSpecification.1.Tag.5.Key: kubernetes.io/cluster/shoot--a--prod2
    TagSpecification.1.Tag.5.Value: owned
    VolumeId: '{volumeId-16}'
- body: |-
    <ChangeResourceRecordSetsRequest><ChangeBatch><Changes>
    <Change><Action>CREATE</Action><ResourceRecordSet><Name>aaaa-api.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod,external-dns/resource=crd/shop/api.example.com.web"</Value></ResourceRecord></ResourceRecords><SetIdentifier>blue</SetIdentifier><TTL>300</TTL><Type>TXT</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>a936e8c2dd30c715256a8bdb26e55014-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>api.example.com</Name><SetIdentifier>blue</SetIdentifier><Type>A</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>a936e8c2dd30c715256a8bdb26e55014-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>api.example.com</Name><SetIdentifier>blue</SetIdentifier><Type>AAAA</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><Name>cname-api.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod,external-dns/resource=crd/shop/api.example.com.web"</Value></ResourceRecord></ResourceRecords><SetIdentifier>blue</SetIdentifier><TTL>300</TTL><Type>TXT</Type><Weight>50</Weight></ResourceRecordSet></Change></Changes></ChangeBatch></ChangeResourceRecordSetsRequest>
  call: route53:ChangeResourceRecordSets
  path: /2013-04-01/hostedzone/{zone}/rrset
- body: |-
    <ChangeResourceRecordSetsRequest><ChangeBatch><Changes>
    <Change><Action>CREATE</Action><ResourceRecordSet><Name>aaaa-api.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod2,external-dns/resource=crd/shop/api.example.com.web"</Value></ResourceRecord></ResourceRecords><SetIdentifier>green</SetIdentifier><TTL>300</TTL><Type>TXT</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><Name>aaaa-db.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod2,external-dns/resource=crd/shop/db.example.com.db"</Value></ResourceRecord></ResourceRecords><TTL>300</TTL><Type>TXT</Type></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>a8ef86c68add3b280f72b98f3507d4ea-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>api.example.com</Name><SetIdentifier>green</SetIdentifier><Type>A</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>a8ef86c68add3b280f72b98f3507d4ea-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>api.example.com</Name><SetIdentifier>green</SetIdentifier><Type>AAAA</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><Name>cname-api.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod2,external-dns/resource=crd/shop/api.example.com.web"</Value></ResourceRecord></ResourceRecords><SetIdentifier>green</SetIdentifier><TTL>300</TTL><Type>TXT</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><Name>cname-db.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod2,external-dns/resource=crd/shop/db.example.com.db"</Value></ResourceRecord></ResourceRecords><TTL>300</TTL><Type>TXT</Type></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>ab173526a5b704cd31f6dce0be543fc7-0123456789abcdef.elb.eu-west-1.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z2IFOLAFXWLO4F</HostedZoneId></AliasTarget><Name>db.example.com</Name><Type>A</Type></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>ab173526a5b704cd31f6dce0be543fc7-0123456789abcdef.elb.eu-west-1.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z2IFOLAFXWLO4F</HostedZoneId></AliasTarget><Name>db.example.com</Name><Type>AAAA</Type></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>a8ef86c68add3b280f72b98f3507d4ea-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>example.com</Name><Type>A</Type></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>a8ef86c68add3b280f72b98f3507d4ea-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>example.com</Name><Type>AAAA</Type></ResourceRecordSet></Change></Changes></ChangeBatch></ChangeResourceRecordSetsRequest>
  call: route53:ChangeResourceRecordSets
  path: /2013-04-01/hostedzone/{zone}/rrset
deletion:
- body: |-
    <ChangeResourceRecordSetsRequest><ChangeBatch><Changes>
    <Change><Action>DELETE</Action><ResourceRecordSet><Name>aaaa-api.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod,external-dns/resource=crd/shop/api.example.com.web"</Value></ResourceRecord></ResourceRecords><SetIdentifier>blue</SetIdentifier><TTL>300</TTL><Type>TXT</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>DELETE</Action><ResourceRecordSet><AliasTarget><DNSName>a936e8c2dd30c715256a8bdb26e55014-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>api.example.com</Name><SetIdentifier>blue</SetIdentifier><Type>A</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>DELETE</Action><ResourceRecordSet><AliasTarget><DNSName>a936e8c2dd30c715256a8bdb26e55014-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>api.example.com</Name><SetIdentifier>blue</SetIdentifier><Type>AAAA</Type><Weight>50</Weight></ResourceRecordSet></Change>
    <Change><Action>DELETE</Action><ResourceRecordSet><Name>cname-api.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod,external-dns/resource=crd/shop/api.example.com.web"</Value></ResourceRecord></ResourceRecords><SetIdentifier>blue</SetIdentifier><TTL>300</TTL><Type>TXT</Type><Weight>50</Weight></ResourceRecordSet></Change></Changes></ChangeBatch></ChangeResourceRecordSetsRequest>
  call: route53:ChangeResourceRecordSets
  path: /2013-04-01/hostedzone/{zone}/rrset
- call: ec2:DeleteSnapshot
  params:
    DryRun: "false"
    SnapshotId: '{snapshotId-10}'
- call: ec2:DeleteVolume
  params:
    VolumeId: '{volumeId-9}'
- call: ec2:RevokeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.Groups.1.GroupId: '{groupId-8}'
    IpPermissions.1.IpProtocol: "-1"
- call: elb:DeleteLoadBalancer
  params:
    LoadBalancerName: a936e8c2dd30c715256a8bdb26e55014
- call: ec2:DeleteSecurityGroup
  params:
    GroupId: '{groupId-8}'
