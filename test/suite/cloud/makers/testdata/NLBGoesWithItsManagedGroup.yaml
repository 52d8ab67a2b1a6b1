# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- call: ec2:CreateSecurityGroup
  creates: '{groupId-5}'
  params:
    GroupDescription: '[k8s] Managed SecurityGroup for LoadBalancer'
    GroupName: k8s-shop-db-7a614aff99
    TagSpecification.1.ResourceType: security-group
    TagSpecification.1.Tag.1.Key: kubernetes.io/cluster/shoot--a--prod
    TagSpecification.1.Tag.1.Value: owned
    VpcId: '{vpc}'
- call: elbv2:CreateLoadBalancer
  creates: '{LoadBalancerArn-6}'
  params:
    Name: a33d502275e30eb1115fbc0d01f2de16
    SecurityGroups.member.1: '{groupId-5}'
    SubnetMappings.member.1.SubnetId: '{subnet-of-shoot--a--prod}'
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/db
    Type: network
- call: elbv2:CreateTargetGroup
  creates: '{TargetGroupArn-7}'
  params:
    HealthCheckIntervalSeconds: "30"
    HealthCheckPort: traffic-port
    HealthCheckProtocol: TCP
    HealthyThresholdCount: "3"
    Name: k8s-shop-db-a835f488f8
    Port: "30443"
    Protocol: TCP
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/db
    TargetType: instance
    UnhealthyThresholdCount: "3"
    VpcId: '{vpc}'
- call: elbv2:RegisterTargets
  params:
    TargetGroupArn: '{TargetGroupArn-7}'
    Targets.member.1.Id: '{node-of-shoot--a--prod}'
    Targets.member.1.Port: "30443"
- call: elbv2:CreateListener
  creates: '{ListenerArn-8}'
  params:
    DefaultActions.member.1.TargetGroupArn: '{TargetGroupArn-7}'
    DefaultActions.member.1.Type: forward
    LoadBalancerArn: '{LoadBalancerArn-6}'
    Port: "443"
    Protocol: TCP
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/db
- call: elbv2:ModifyLoadBalancerAttributes
  params:
    Attributes.member.1.Key: access_logs.s3.enabled
    Attributes.member.1.Value: "false"
    LoadBalancerArn: '{LoadBalancerArn-6}'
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
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.FromPort: "30443"
    IpPermissions.1.IpProtocol: tcp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/client=a33d502275e30eb1115fbc0d01f2de16
    IpPermissions.1.ToPort: "30443"
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.FromPort: "3"
    IpPermissions.1.IpProtocol: icmp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/mtu
    IpPermissions.1.ToPort: "4"
deletion:
- call: elbv2:DeleteLoadBalancer
  params:
    LoadBalancerArn: '{LoadBalancerArn-6}'
- call: elbv2:DeleteTargetGroup
  params:
    TargetGroupArn: '{TargetGroupArn-7}'
- call: ec2:RevokeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.FromPort: "30443"
    IpPermissions.1.IpProtocol: tcp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/client=a33d502275e30eb1115fbc0d01f2de16
    IpPermissions.1.ToPort: "30443"
- call: ec2:RevokeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.FromPort: "3"
    IpPermissions.1.IpProtocol: icmp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/mtu
    IpPermissions.1.ToPort: "4"
- call: ec2:DeleteSecurityGroup
  params:
    GroupId: '{groupId-5}'
