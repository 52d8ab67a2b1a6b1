# Written by `make test-makers RECORD=true`. Do not edit.
creation:
- call: ec2:CreateVolume
  creates: '{volumeId-5}'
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
  creates: '{snapshotId-6}'
  params:
    Description: Created by AWS EBS CSI driver for volume {volumeId-5}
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
    VolumeId: '{volumeId-5}'
deletion:
- call: ec2:DeleteSnapshot
  params:
    DryRun: "false"
    SnapshotId: '{snapshotId-6}'
- call: ec2:DeleteVolume
  params:
    VolumeId: '{volumeId-5}'
