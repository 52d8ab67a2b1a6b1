# "make image" builds the same image without a daemon.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY pkg pkg
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -ldflags='-s -w' -o /gardener-extension-teardown ./cmd/gardener-extension-teardown

FROM scratch
COPY --from=build /gardener-extension-teardown /
USER 65532:65532
ENTRYPOINT ["/gardener-extension-teardown"]
