package awscloud

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/aws/smithy-go/encoding/cbor"
)

// The proxy answers these two calls itself. For the second, moto would load every service that it has.
const (
	listClusters = "eks:ListClusters"
	getResources = "tag:GetResources"
)

// PlantControlPlane makes an EKS cluster, without the security group that EKS would make for it.
func (a *Account) PlantControlPlane(name string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.controlPlanes = append(a.controlPlanes, name)
}

// PlantInOtherService makes a resource that only the tagging API knows, and gives its ARN.
func (a *Account) PlantInOtherService(service, resource string, tags Tags) string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	arn := "arn:aws:" + service + ":" + Region + ":" + a.ID + ":" + resource
	a.tagged[arn] = tags
	return arn
}

func (a *Account) listClusters(call Call) Answer {
	names := []string{}
	if call.Region == Region {
		names = append(names, a.controlPlanes...)
	}
	return encode(http.StatusOK, map[string][]string{"clusters": names})
}

// getResources speaks CBOR, as the SDK does with this service.
func (a *Account) getResources(call Call) Answer {
	decoded, err := cbor.Decode(call.Body)
	if err != nil {
		return call.Refuse(http.StatusBadRequest, "InvalidParameterException", err.Error())
	}
	request, _ := decoded.(cbor.Map)
	filters, _ := request["TagFilters"].(cbor.List)
	found := cbor.List{}
	for _, arn := range slices.Sorted(maps.Keys(a.tagged)) {
		if call.Region != Region || slices.ContainsFunc(filters, a.tagged[arn].fail) {
			continue
		}
		var tags cbor.List
		for key, value := range a.tagged[arn] {
			tags = append(tags, cbor.Map{"Key": cbor.String(key), "Value": cbor.String(value)})
		}
		found = append(found, cbor.Map{"ResourceARN": cbor.String(arn), "Tags": tags})
	}
	// Its last page has an empty token, not none.
	page := cbor.Map{"PaginationToken": cbor.String(""), "ResourceTagMappingList": found}
	return Answer{Status: http.StatusOK, Body: cbor.Encode(page)}
}

// fail reports whether the tags do not pass a filter of the tagging API.
func (t Tags) fail(tagFilter cbor.Value) bool {
	filter, _ := tagFilter.(cbor.Map)
	key, _ := filter["Key"].(cbor.String)
	values, _ := filter["Values"].(cbor.List)
	value, has := t[string(key)]
	return !has || len(values) > 0 && !slices.Contains(values, cbor.Value(cbor.String(value)))
}

func encode[Body any](status int, body Body) Answer {
	encoded, _ := json.Marshal(body) // plain data always encodes
	return Answer{Status: status, Body: encoded}
}
