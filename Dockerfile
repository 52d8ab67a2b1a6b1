# "make image" builds the same images without a daemon. The default target is the controller's.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY pkg pkg
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -ldflags='-s -w' -o / ./cmd/gardener-extension-teardown ./cmd/teardown-cloud

FROM scratch AS teardown-cloud
COPY --from=build /teardown-cloud /
USER 65532:65532
ENTRYPOINT ["/teardown-cloud"]

FROM scratch
COPY --from=build /gardener-extension-teardown /
USER 65532:65532
ENTRYPOINT ["/gardener-extension-teardown"]
