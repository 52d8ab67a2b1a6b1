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
- call: ec2:CreateSecurityGroup
  creates: '{groupId-9}'
  params:
    GroupDescription: '[k8s] Managed SecurityGroup for LoadBalancer'
    GroupName: k8s-shop-db-7a614aff99
    TagSpecification.1.ResourceType: security-group
    TagSpecification.1.Tag.1.Key: kubernetes.io/cluster/shoot--a--prod
    TagSpecification.1.Tag.1.Value: owned
    VpcId: '{vpc}'
- call: elbv2:CreateLoadBalancer
  creates: '{LoadBalancerArn-10}'
  params:
    Name: a33d502275e30eb1115fbc0d01f2de16
    SecurityGroups.member.1: '{groupId-9}'
    SubnetMappings.member.1.SubnetId: '{subnet-of-shoot--a--prod}'
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/db
    Type: network
- call: elbv2:CreateTargetGroup
  creates: '{TargetGroupArn-11}'
  params:
    HealthCheckIntervalSeconds: "30"
    HealthCheckPort: traffic-port
    HealthCheckProtocol: TCP
    HealthyThresholdCount: "3"
    Name: k8s-shop-db-433968fbf8
    Port: "30444"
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
    TargetGroupArn: '{TargetGroupArn-11}'
    Targets.member.1.Id: '{node-of-shoot--a--prod}'
    Targets.member.1.Port: "30444"
- call: elbv2:CreateListener
  creates: '{ListenerArn-12}'
  params:
    DefaultActions.member.1.TargetGroupArn: '{TargetGroupArn-11}'
    DefaultActions.member.1.Type: forward
    LoadBalancerArn: '{LoadBalancerArn-10}'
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
    LoadBalancerArn: '{LoadBalancerArn-10}'
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{groupId-9}'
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
    IpPermissions.1.FromPort: "30444"
    IpPermissions.1.IpProtocol: tcp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/client=a33d502275e30eb1115fbc0d01f2de16
    IpPermissions.1.ToPort: "30444"
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.FromPort: "3"
    IpPermissions.1.IpProtocol: icmp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/mtu
    IpPermissions.1.ToPort: "4"
- call: ec2:CreateSecurityGroup
  creates: '{groupId-13}'
  params:
    GroupDescription: '[k8s] Managed SecurityGroup for LoadBalancer'
    GroupName: k8s-shop-cache-d8d9abb6a8
    TagSpecification.1.ResourceType: security-group
    TagSpecification.1.Tag.1.Key: kubernetes.io/cluster/shoot--a--prod
    TagSpecification.1.Tag.1.Value: owned
    VpcId: '{vpc}'
- call: elbv2:CreateLoadBalancer
  creates: '{LoadBalancerArn-14}'
  params:
    Name: a0ca72b82a68586b4e07671ed80e60f4
    SecurityGroups.member.1: '{groupId-13}'
    SubnetMappings.member.1.SubnetId: '{subnet-of-shoot--a--prod}'
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/cache
    Type: network
- call: elbv2:CreateTargetGroup
  creates: '{TargetGroupArn-15}'
  params:
    HealthCheckIntervalSeconds: "30"
    HealthCheckPort: traffic-port
    HealthCheckProtocol: TCP
    HealthyThresholdCount: "3"
    Name: k8s-shop-cache-f561a9ac34
    Port: "30445"
    Protocol: TCP
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/cache
    TargetType: instance
    UnhealthyThresholdCount: "3"
    VpcId: '{vpc}'
- call: elbv2:RegisterTargets
  params:
    TargetGroupArn: '{TargetGroupArn-15}'
    Targets.member.1.Id: '{node-of-shoot--a--prod}'
    Targets.member.1.Port: "30445"
- call: elbv2:CreateListener
  creates: '{ListenerArn-16}'
  params:
    DefaultActions.member.1.TargetGroupArn: '{TargetGroupArn-15}'
    DefaultActions.member.1.Type: forward
    LoadBalancerArn: '{LoadBalancerArn-14}'
    Port: "443"
    Protocol: TCP
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/cache
- call: elbv2:ModifyLoadBalancerAttributes
  params:
    Attributes.member.1.Key: access_logs.s3.enabled
    Attributes.member.1.Value: "false"
    LoadBalancerArn: '{LoadBalancerArn-14}'
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{groupId-13}'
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
    IpPermissions.1.FromPort: "30445"
    IpPermissions.1.IpProtocol: tcp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/client=a0ca72b82a68586b4e07671ed80e60f4
    IpPermissions.1.ToPort: "30445"
- call: ec2:CreateSecurityGroup
  creates: '{groupId-17}'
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
    GroupId: '{groupId-17}'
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
    SecurityGroups.member.1: '{groupId-17}'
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
    IpPermissions.1.Groups.1.GroupId: '{groupId-17}'
    IpPermissions.1.IpProtocol: "-1"
- call: elb:RegisterInstancesWithLoadBalancer
  params:
    Instances.member.1.InstanceId: '{node-of-shoot--a--prod2}'
    LoadBalancerName: a8ef86c68add3b280f72b98f3507d4ea
- call: ec2:CreateSecurityGroup
  creates: '{groupId-18}'
  params:
    GroupDescription: '[k8s] Managed SecurityGroup for LoadBalancer'
    GroupName: k8s-shop-db-0bc147b977
    TagSpecification.1.ResourceType: security-group
    TagSpecification.1.Tag.1.Key: kubernetes.io/cluster/shoot--a--prod2
    TagSpecification.1.Tag.1.Value: owned
    VpcId: '{vpc}'
- call: elbv2:CreateLoadBalancer
  creates: '{LoadBalancerArn-19}'
  params:
    Name: ab173526a5b704cd31f6dce0be543fc7
    SecurityGroups.member.1: '{groupId-18}'
    SubnetMappings.member.1.SubnetId: '{subnet-of-shoot--a--prod2}'
    Tags.member.1.Key: kubernetes.io/cluster/shoot--a--prod2
    Tags.member.1.Value: owned
    Tags.member.2.Key: kubernetes.io/service-name
    Tags.member.2.Value: shop/db
    Type: network
- call: elbv2:CreateTargetGroup
  creates: '{TargetGroupArn-20}'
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
    TargetGroupArn: '{TargetGroupArn-20}'
    Targets.member.1.Id: '{node-of-shoot--a--prod2}'
    Targets.member.1.Port: "30444"
- call: elbv2:CreateListener
  creates: '{ListenerArn-21}'
  params:
    DefaultActions.member.1.TargetGroupArn: '{TargetGroupArn-20}'
    DefaultActions.member.1.Type: forward
    LoadBalancerArn: '{LoadBalancerArn-19}'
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
    LoadBalancerArn: '{LoadBalancerArn-19}'
- call: ec2:AuthorizeSecurityGroupIngress
  params:
    GroupId: '{groupId-18}'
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
deletion:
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
- call: elbv2:DeleteLoadBalancer
  params:
    LoadBalancerArn: '{LoadBalancerArn-10}'
- call: elbv2:DeleteTargetGroup
  params:
    TargetGroupArn: '{TargetGroupArn-11}'
- call: ec2:RevokeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.FromPort: "30444"
    IpPermissions.1.IpProtocol: tcp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/client=a33d502275e30eb1115fbc0d01f2de16
    IpPermissions.1.ToPort: "30444"
- call: ec2:DeleteSecurityGroup
  params:
    GroupId: '{groupId-9}'
- call: elbv2:DeleteLoadBalancer
  params:
    LoadBalancerArn: '{LoadBalancerArn-14}'
- call: elbv2:DeleteTargetGroup
  params:
    TargetGroupArn: '{TargetGroupArn-15}'
- call: ec2:RevokeSecurityGroupIngress
  params:
    GroupId: '{group-of-shoot--a--prod}'
    IpPermissions.1.FromPort: "30445"
    IpPermissions.1.IpProtocol: tcp
    IpPermissions.1.IpRanges.1.CidrIp: 0.0.0.0/0
    IpPermissions.1.IpRanges.1.Description: kubernetes.io/rule/nlb/client=a0ca72b82a68586b4e07671ed80e60f4
    IpPermissions.1.ToPort: "30445"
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
    GroupId: '{groupId-13}'
