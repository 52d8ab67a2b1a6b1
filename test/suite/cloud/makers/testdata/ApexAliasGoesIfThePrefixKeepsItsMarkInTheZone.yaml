# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- call: ec2:CreateSecurityGroup
  creates: '{groupId-5}'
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
    GroupId: '{groupId-5}'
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
    SecurityGroups.member.1: '{groupId-5}'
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
- call: elb:RegisterInstancesWithLoadBalancer
  params:
    Instances.member.1.InstanceId: '{node-of-shoot--a--prod}'
    LoadBalancerName: a936e8c2dd30c715256a8bdb26e55014
- body: |-
    <ChangeResourceRecordSetsRequest><ChangeBatch><Changes>
    <Change><Action>CREATE</Action><ResourceRecordSet><Name>aaaa-owner.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod,external-dns/resource=crd/shop/example.com.web"</Value></ResourceRecord></ResourceRecords><TTL>300</TTL><Type>TXT</Type></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><Name>cname-owner.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod,external-dns/resource=crd/shop/example.com.web"</Value></ResourceRecord></ResourceRecords><TTL>300</TTL><Type>TXT</Type></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>a936e8c2dd30c715256a8bdb26e55014-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>example.com</Name><Type>A</Type></ResourceRecordSet></Change>
    <Change><Action>CREATE</Action><ResourceRecordSet><AliasTarget><DNSName>a936e8c2dd30c715256a8bdb26e55014-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>example.com</Name><Type>AAAA</Type></ResourceRecordSet></Change></Changes></ChangeBatch></ChangeResourceRecordSetsRequest>
  call: route53:ChangeResourceRecordSets
  path: /2013-04-01/hostedzone/{zone}/rrset
deletion:
- body: |-
    <ChangeResourceRecordSetsRequest><ChangeBatch><Changes>
    <Change><Action>DELETE</Action><ResourceRecordSet><Name>aaaa-owner.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod,external-dns/resource=crd/shop/example.com.web"</Value></ResourceRecord></ResourceRecords><TTL>300</TTL><Type>TXT</Type></ResourceRecordSet></Change>
    <Change><Action>DELETE</Action><ResourceRecordSet><Name>cname-owner.example.com</Name><ResourceRecords><ResourceRecord><Value>"heritage=external-dns,external-dns/owner=shoot--a--prod,external-dns/resource=crd/shop/example.com.web"</Value></ResourceRecord></ResourceRecords><TTL>300</TTL><Type>TXT</Type></ResourceRecordSet></Change>
    <Change><Action>DELETE</Action><ResourceRecordSet><AliasTarget><DNSName>a936e8c2dd30c715256a8bdb26e55014-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>example.com</Name><Type>A</Type></ResourceRecordSet></Change>
    <Change><Action>DELETE</Action><ResourceRecordSet><AliasTarget><DNSName>a936e8c2dd30c715256a8bdb26e55014-1234567890.eu-west-1.elb.amazonaws.com</DNSName><EvaluateTargetHealth>true</EvaluateTargetHealth><HostedZoneId>Z32O12XQLNTSW2</HostedZoneId></AliasTarget><Name>example.com</Name><Type>AAAA</Type></ResourceRecordSet></Change></Changes></ChangeBatch></ChangeResourceRecordSetsRequest>
  call: route53:ChangeResourceRecordSets
  path: /2013-04-01/hostedzone/{zone}/rrset
- call: elb:DeleteLoadBalancer
  params:
    LoadBalancerName: a936e8c2dd30c715256a8bdb26e55014
- call: ec2:DeleteSecurityGroup
  params:
    GroupId: '{groupId-5}'
