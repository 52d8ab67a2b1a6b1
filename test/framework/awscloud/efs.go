package awscloud

import (
	"net/http"
	"path"
	"slices"
)

// The proxy answers these calls itself, which saves moto the loading of one more service.
const (
	listAccessPoints  = "elasticfilesystem:DescribeAccessPoints"
	deleteAccessPoint = "elasticfilesystem:DeleteAccessPoint"
	accessPointsPath  = "/2015-02-01/access-points"
)

type accessPoint struct {
	ID    string           `json:"AccessPointId"`
	ARN   string           `json:"AccessPointArn"`
	State string           `json:"LifeCycleState"`
	Tags  []accessPointTag `json:"Tags"`
}

type accessPointTag struct {
	Key   string `json:"Key"`
	Value string `json:"Value"`
}

// PlantAccessPoint does what the EFS CSI driver does if --tags has the cluster's tag, and gives the ARN. The tagging
// API goes on listing it after its deletion.
func (a *Account) PlantAccessPoint(clusterID string, tags ...Tags) string {
	all := merge(Tags{ClusterTag(clusterID): "owned", "efs.csi.aws.com/cluster": "true"}, tags)
	point := accessPoint{ID: "fsap-" + randomHex(17), State: "available"}
	point.ARN = a.PlantInOtherService("elasticfilesystem", "access-point/"+point.ID, all)
	for key, value := range all {
		point.Tags = append(point.Tags, accessPointTag{key, value})
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.accessPoints = append(a.accessPoints, point)
	return point.ARN
}

func (a *Account) hasAccessPoint(arn string) bool {
	return slices.ContainsFunc(a.accessPoints, func(point accessPoint) bool { return point.ARN == arn })
}

func (a *Account) listAccessPoints(call Call) Answer {
	answer := struct {
		AccessPoints []accessPoint `json:"AccessPoints"`
		NextToken    string        `json:"NextToken,omitempty"`
	}{AccessPoints: []accessPoint{}}
	if call.Region == Region {
		page, next := pageOf(a.accessPoints, call.Params.Get("NextToken"), a.pageSize)
		answer.AccessPoints, answer.NextToken = append(answer.AccessPoints, page...), next
	}
	return encode(http.StatusOK, answer)
}

func (a *Account) deleteAccessPoint(call Call) Answer {
	i := slices.IndexFunc(a.accessPoints, func(point accessPoint) bool { return point.ID == path.Base(call.path) })
	if i < 0 || call.Region != Region {
		return call.Refuse(http.StatusNotFound, "AccessPointNotFound", "The access point does not exist.")
	}
	a.accessPoints = slices.Delete(a.accessPoints, i, i+1)
	return Answer{Status: http.StatusNoContent}
}
