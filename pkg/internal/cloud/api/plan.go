package api

// Plan is what the rules allow to be deleted. Applying it deletes those of its resources that the rules still allow,
// and nothing else.
type Plan struct {
	Deletions []Finding `json:"deletions"`
}
