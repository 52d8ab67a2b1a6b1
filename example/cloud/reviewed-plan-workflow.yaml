# A workflow for GitHub Actions. It plans the cleanup of dead EKS clusters, and applies the plan once a person agrees.
#
# Give the environment "cloud-cleanup" required reviewers. They see the plan in the run's summary. Set the variables
# READ_ROLE and DELETE_ROLE to roles that trust GitHub, and TEARDOWN_REPOSITORY to your copy of this project.
name: Clean up after dead clusters
on:
  workflow_dispatch:
  schedule: [{cron: "17 6 * * 1"}]
permissions:
  contents: read
  id-token: write
concurrency: cloud-cleanup
env:
  AWS_REGION: eu-west-1
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
      with: {repository: "${{ vars.TEARDOWN_REPOSITORY }}", persist-credentials: false}
    - uses: actions/setup-go@v6
      with: {go-version-file: go.mod}
    - name: Build
      run: CGO_ENABLED=0 go build -o teardown-cloud ./cmd/teardown-cloud
    - uses: aws-actions/configure-aws-credentials@v5
      with: {role-to-assume: "${{ vars.READ_ROLE }}", aws-region: "${{ env.AWS_REGION }}"}
    - name: Plan
      run: |
        aws eks list-clusters --output json >living.json
        ./teardown-cloud orphans --provider aws --living @living.json --older-than 7d --out plan.json \
          --fail-if-left=false >report.txt
        sed 's/^/    /' report.txt plan.json >>"$GITHUB_STEP_SUMMARY"
    - uses: actions/upload-artifact@v4
      with:
        name: plan
        path: |
          plan.json
          teardown-cloud
  apply:
    needs: plan
    runs-on: ubuntu-latest
    environment: cloud-cleanup
    steps:
    - uses: actions/download-artifact@v5
      with: {name: plan}
    - uses: aws-actions/configure-aws-credentials@v5
      with: {role-to-assume: "${{ vars.DELETE_ROLE }}", aws-region: "${{ env.AWS_REGION }}"}
    - name: Apply
      run: |
        chmod +x teardown-cloud
        ./teardown-cloud apply plan.json --yes --fail-if-left=false
