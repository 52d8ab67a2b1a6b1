package job

import (
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

// changes tells a run that its Job, or the set of its pods, may have changed.
type changes struct {
	// listeners maps each run's channel to the name of its Job.
	listeners sync.Map
}

func (c *changes) dispatch(object any) {
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	meta, ok := object.(metav1.Object)
	if !ok {
		return
	}
	job := cache.NewObjectName(meta.GetNamespace(), meta.GetLabels()[batchv1.JobNameLabel])
	if _, isJob := object.(*batchv1.Job); isJob {
		job.Name = meta.GetName()
	}
	for listener, name := range c.listeners.Range {
		if name == job {
			select {
			case listener.(chan struct{}) <- struct{}{}:
			default:
			}
		}
	}
}
