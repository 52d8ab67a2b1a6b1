package api

// Plan is what the rules allow to be deleted. Applying it deletes those of its resources that the rules still allow,
// and nothing else.
type Plan struct {
	Deletions []Finding `json:"deletions"`
	// Clusters are as they were when the plan was made. One that has shown more life since then loses nothing.
	Clusters []Cluster `json:"clusters,omitempty"`
}

// Places gives each once.
func (p Plan) Places() (places []Location) {
	seen := map[Location]bool{}
	for _, deletion := range p.Deletions {
		if !seen[deletion.Location()] {
			places, seen[deletion.Location()] = append(places, deletion.Location()), true
		}
	}
	return places
}
