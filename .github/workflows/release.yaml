# Publishes what "make dist" builds, for each tag such as v1.2.3.
name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v5
      with: {fetch-depth: 0, persist-credentials: false} # the tests build the previous release
    - uses: actions/setup-go@v6
      with: {go-version-file: go.mod}
    - run: sudo --preserve-env env "PATH=$PATH" .ci/run
  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
    - uses: actions/checkout@v5
      with: {fetch-depth: 0, persist-credentials: false} # the version comes from the tag
    - uses: actions/setup-go@v6
      with: {go-version-file: go.mod}
    - name: Build the files, and push the images and the chart
      run: |
        docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        make dist image-push "REGISTRY=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" \
          "DOWNLOAD_URL=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
    - name: Publish the files
      run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file CHANGELOG.md
