# Each night, deletes what dead test clusters have left in AWS: those whose ID starts with "ci-", and which have made
# nothing for a day. Their disks go too.
#
# Set the image to yours. Give the ServiceAccount a role, or put AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY into the
# Secret cloud-janitor. The Job fails if a place cannot be asked, or if something of those clusters is left.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: cloud-janitor
  # annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::123456789012:role/cloud-janitor"}
automountServiceAccountToken: false
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: cloud-janitor
spec:
  schedule: "17 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 3600
      template:
        spec:
          serviceAccountName: cloud-janitor
          restartPolicy: Never
          securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
          initContainers:
          - name: plan
            args:
            - orphans
            - --provider=aws
            - --region=all
            - --match=ci-*
            - --older-than=24h
            - --disks=all
            - --out=/plan/plan.json
            - --fail-if-left=false
            image: &image localhost/teardown-cloud:dev
            envFrom: &login [{secretRef: {name: cloud-janitor, optional: true}}]
            volumeMounts: &mounts [{name: plan, mountPath: /plan}]
            securityContext: &restricted
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities: {drop: [ALL]}
          containers:
          - name: apply
            args: [apply, /plan/plan.json, --yes, --max-deletions=500]
            image: *image
            envFrom: *login
            volumeMounts: *mounts
            securityContext: *restricted
          volumes: [{name: plan, emptyDir: {}}]
