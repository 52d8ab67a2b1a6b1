package awscloud

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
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
	if call.region == Region {
		names = append(names, a.controlPlanes...)
	}
	return encode(http.StatusOK, map[string][]string{"clusters": names})
}

func (a *Account) getResources(call Call) Answer {
	type tag struct{ Key, Value string }
	type mapping struct {
		ResourceARN string
		Tags        []tag
	}
	var request struct {
		TagFilters []struct {
			Key    string
			Values []string
		}
	}
	if err := json.Unmarshal(call.Body, &request); err != nil {
		return call.Refuse(http.StatusBadRequest, "InvalidParameterException", err.Error())
	}
	found := []mapping{}
	for _, arn := range slices.Sorted(maps.Keys(a.tagged)) {
		item, matches := mapping{ResourceARN: arn}, call.region == Region
		for _, filter := range request.TagFilters {
			value, has := a.tagged[arn][filter.Key]
			matches = matches && has && (len(filter.Values) == 0 || slices.Contains(filter.Values, value))
		}
		for key, value := range a.tagged[arn] {
			item.Tags = append(item.Tags, tag{key, value})
		}
		if matches {
			found = append(found, item)
		}
	}
	// Its last page has an empty token, not none.
	return encode(http.StatusOK, struct {
		PaginationToken        string
		ResourceTagMappingList []mapping
	}{"", found})
}

func encode[Body any](status int, body Body) Answer {
	encoded, _ := json.Marshal(body) // plain data always encodes
	return Answer{Status: status, Body: encoded}
}
