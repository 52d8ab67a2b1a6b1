package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// push sends the images first, so that no chart ever names one that is missing.
func (r *release) push(ctx context.Context) error {
	host := r.images[0].tag.RegistryStr()
	if strings.HasSuffix(host, ".example") {
		return errors.New("name your registry: make image-push REGISTRY=HOST/PATH")
	}
	chart, err := r.packageChart(ctx)
	if err != nil {
		return err
	}
	for _, released := range r.images {
		index, err := r.buildImage(ctx, released.program)
		if err != nil {
			return err
		}
		err = remote.WriteIndex(
			released.tag,
			index,
			remote.WithContext(ctx),
			remote.WithAuthFromKeychain(authn.DefaultKeychain),
		)
		if err != nil {
			return err
		}
		fmt.Println("Pushed", released.tag)
	}
	err = r.helm(ctx, "push", chart, "oci://"+r.registry+"/charts", fmt.Sprint("--plain-http=", isLoopback(host)))
	if err == nil {
		fmt.Printf("Pushed oci://%s/charts/%s, version %s\n", r.registry, project, r.version)
	}
	return err
}

func isLoopback(registry string) bool {
	host, _, _ := strings.Cut(registry, ":")
	return host == "localhost" || host == "127.0.0.1"
}
