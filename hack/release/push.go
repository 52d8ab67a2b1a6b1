package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// push sends the image first, so that no chart ever names one that is missing.
func (r *release) push(ctx context.Context) error {
	if strings.HasSuffix(r.image.RegistryStr(), ".example") {
		return errors.New("name your registry: make image-push REGISTRY=HOST/PATH")
	}
	index, err := r.buildImages(ctx)
	if err != nil {
		return err
	}
	chart, err := r.packageChart(ctx)
	if err != nil {
		return err
	}
	if err := remote.WriteIndex(r.image, index, remote.WithContext(ctx),
		remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return err
	}
	if err := r.helm(ctx, "push", chart, "oci://"+r.registry+"/charts",
		fmt.Sprint("--plain-http=", isLoopback(r.image.RegistryStr()))); err != nil {
		return err
	}
	_, err = fmt.Printf("Pushed %s\nPushed oci://%s/charts/%s, version %s\n", r.image, r.registry, project, r.version)
	return err
}

func isLoopback(registry string) bool {
	host, _, _ := strings.Cut(registry, ":")
	return host == "localhost" || host == "127.0.0.1"
}
