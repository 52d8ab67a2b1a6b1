apiVersion: v1
items:
- apiVersion: v1
  data:
    token: dmFsaWQtdG9rZW4=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:05Z"
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 2f71b4d5-15c3-4adc-863c-fcec22df6ba5
      teardown.extensions.gardener.cloud/input: saved
    name: armed-1738da3e58-armed-cloud-5fb62dc517-copy
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: armed-1738da3e58
      uid: 5b3f9e14-e405-4393-b4f4-e8357510cdd3
    resourceVersion: "406"
    uid: 14af504b-cc1b-4576-abf5-c64c79440881
  type: Opaque
- apiVersion: v1
  data:
    .fence-20261231T080533.297Z.log.gz: H4sIAAAAAAAA/wEAAP//AAAAAAAAAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJmZW5jZS0yMDI2MTIzMVQwODA1MzMuMjk3WiIsInRvdGFsQnl0ZXMiOjB9XX0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:33Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: rehearsal
      teardown.extensions.gardener.cloud/cluster-uid: 2f71b4d5-15c3-4adc-863c-fcec22df6ba5
      teardown.extensions.gardener.cloud/policy: fences
      teardown.extensions.gardener.cloud/step: default
    name: armed-default-739dc775e0-rehearsal-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: armed-1738da3e58
      uid: 5b3f9e14-e405-4393-b4f4-e8357510cdd3
    resourceVersion: "608"
    uid: 825857cb-0db4-480c-b4f0-622c29960154
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    .fence-20261231T080533.299Z.log.gz: H4sIAAAAAAAA/wEAAP//AAAAAAAAAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJmZW5jZS0yMDI2MTIzMVQwODA1MzMuMjk5WiIsInRvdGFsQnl0ZXMiOjB9XX0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:33Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: rehearsal
      teardown.extensions.gardener.cloud/cluster-uid: 2f71b4d5-15c3-4adc-863c-fcec22df6ba5
      teardown.extensions.gardener.cloud/policy: fences
      teardown.extensions.gardener.cloud/step: listed
    name: armed-listed-650cde3c22-rehearsal-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: armed-1738da3e58
      uid: 5b3f9e14-e405-4393-b4f4-e8357510cdd3
    resourceVersion: "609"
    uid: 094474e7-1873-4878-95c1-32d2c0bb5e61
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    awaiting-approva-find-bbde4f61ad-1.main.log.gz: H4sIAAAAAAAA/wEAAP//AAAAAAAAAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJhd2FpdGluZy1hcHByb3ZhLWZpbmQtYmJkZTRmNjFhZC0xIiwiY29udGFpbmVyIjoibWFpbiIsInRvdGFsQnl0ZXMiOjB9XX0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:39Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 15f71da2-364e-4404-8379-6699753f38ef
      teardown.extensions.gardener.cloud/policy: approval
      teardown.extensions.gardener.cloud/step: find
    name: awaiting-approva-find-bbde4f61ad-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: awaiting-approval-4809ffd094
      uid: 5ad2312a-4f25-4f9c-9dcb-fddcad28d112
    resourceVersion: "817"
    uid: 03e2aaa2-640c-46c3-83fc-49fbca8cb817
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    blocked-to-mend-login-d167df7a64-1.main.log.gz: H4sIAAAAAAAA/0pMTk4tLlZISc3LTE3hAgQAAP//m0+NyA4AAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJibG9ja2VkLXRvLW1lbmQtbG9naW4tZDE2N2RmN2E2NC0xIiwiY29udGFpbmVyIjoibWFpbiIsInRvdGFsQnl0ZXMiOjE0fV19
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:39Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 86b470e4-7a1a-436f-aaa1-a64ad69aa00a
      teardown.extensions.gardener.cloud/policy: failing
      teardown.extensions.gardener.cloud/step: login
    name: blocked-to-mend-login-d167df7a64-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: blocked-to-mend-a597eb18d6
      uid: c1faedbe-51c1-46a5-b73d-5618c0466e41
    resourceVersion: "815"
    uid: cc20916e-d559-4130-8858-f5e363e22f98
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    blocked-to-skip-login-8b7438e627-1.main.log.gz: H4sIAAAAAAAA/0pMTk4tLlZISc3LTE3hAgQAAP//m0+NyA4AAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJibG9ja2VkLXRvLXNraXAtbG9naW4tOGI3NDM4ZTYyNy0xIiwiY29udGFpbmVyIjoibWFpbiIsInRvdGFsQnl0ZXMiOjE0fV19
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:39Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: e2d042bd-528b-40e0-8178-4d0f979ddb98
      teardown.extensions.gardener.cloud/policy: failing
      teardown.extensions.gardener.cloud/step: login
    name: blocked-to-skip-login-8b7438e627-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: blocked-to-skip-39dbc0e974
      uid: 6bdf8b3e-da64-40c4-b408-3714e7a91c57
    resourceVersion: "823"
    uid: 16f563b0-7375-4d44-be29-71b8d76e8b9b
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    accessKeyID: QUtJQTEwMDAwMDAwMDAwMQ==
    secretAccessKey: c2VjcmV0LW9mLTEwMDAwMDAwMDAwMQ==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:43Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 734e8904-cd54-4168-8c96-0e211b8a3e0f
      teardown.extensions.gardener.cloud/input: staged
      teardown.extensions.gardener.cloud/policy: cloud
      teardown.extensions.gardener.cloud/step: leaks
    name: cloud-running-leaks-d26fb07c43-1-in-credentials
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: cloud-running-0c650bdd15
      uid: b64418e9-c4f4-4ca6-91c9-9cb8b934f960
    resourceVersion: "884"
    uid: e03aff64-ce2e-450d-850d-f7e470703abf
  type: Opaque
- apiVersion: v1
  data:
    cloud-succeeded-leaks-253c5558ad-1.main.log.gz: H4sIAAAAAAAA/zzNwa3CMBBF0X2qeAXE0rfyiQOFsA/2c7BiZhAeQ/sIFtwC7kmstCIbzlr7jXhqdcd8WKbwf5kDc1xmhmFtOxPWGLWLwf/98iiCB7eiAnb3YjPnT/D4fplGTNh5txGidv04paEy2/AOAAD//5VSG7t5AAAA
    cloud-succeeded-leaks-253c5558ad-1.report.log.gz: H4sIAAAAAAAA/8SSz2rcMBCH7/sU8wA1/iPZkn3bklBC2i00S+9jaWSbOJaRxrv47UucJttDcwl0+x2EfkgM3wxzf3e4gTfu/rhfk8P+2+0lPRz3xy3+uN0/fD/svnq0n3HEyVAAwDA1eI4NjRh5MKNH226Pw9Q1tCRnipzkTZ69kTeXTxRSnOcUdUE5FhKtcKrKa6FroeqCSt3qEitMy1xm0johs8xK1BnAMncBLaWPNDPA/XYCAPcEw3SiiX1YIeIagXtkGBiGCE+EEwN7iIzr7oihI/4S/DLDxxrhrUL3XCF91DFxAk0pVEUqpbYw0pa2yIpKCJe/O+x3GnkRXiJZaNf/NOVPcO4H0z+LTJ7B0khMdvfTj8sTvfqf/JjUrtRCybZS5IyuSP3L7fyNRcZLunlxA0j+oudEkdXOaW3ISofqGnoYTD+cXjU+tJ+/AgAA//8ul3NrDQQAAA==
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJjbG91ZC1zdWNjZWVkZWQtbGVha3MtMjUzYzU1NThhZC0xIiwiY29udGFpbmVyIjoibWFpbiIsInRvdGFsQnl0ZXMiOjEyMX0seyJwb2QiOiJjbG91ZC1zdWNjZWVkZWQtbGVha3MtMjUzYzU1NThhZC0xIiwiY29udGFpbmVyIjoicmVwb3J0IiwidG90YWxCeXRlcyI6MTAzN31dfQ==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:50Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 8835b460-48a0-4db1-a4ee-ba21b2d197d2
      teardown.extensions.gardener.cloud/policy: cloud
      teardown.extensions.gardener.cloud/step: leaks
    name: cloud-succeeded-leaks-253c5558ad-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: cloud-succeeded-fff262a7ee
      uid: c7e1620b-974c-4b48-9c5d-6841c62ce8d5
    resourceVersion: "910"
    uid: c87723f4-348a-4b69-8696-de666d779329
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    .loadBalancers-20261231T080534.260Z.log.gz: H4sIAAAAAAAA/6ySvW7cMBCEez/FljYQ0SJ1+jsjTboA6ZJK3YpcSYQoUiApC8jTBxLOl8Cmu3Qsdma/Ga7IRZVxkRX8V95c8/JaXJio8g48oZy0HSFOBNJsIZJ/SE23pejgh0P1DQ1aSR6wEcRRXFAVQ13xtmjaom4FlU3flFhhlnNRXMqqblrspaKBkekZbdlOIWac4YK/ncU9MOkWePxJ/lVLgm0dPSp6nmmNT6ADHI8r6AgThhPTYE8GwuRcZCN6RZY8k8Zt6tm6TBpCu61fo98okaRkdS06mIlWSK38n5vaqu4gh9FZ+gIcDA3xBXbU8Sh8cP4DgLajpxDgEZU6H5udrdvtU8K+YnlZvvuSDz46hvuSCRVYB2/WzsOEVhk6S96sdHbQfiF1NPBXpcONH+0hj+exHP3c589xT4t7RZPk5FXZgSJDkdRnkZPCti66Tzu6gSWENcsvogM05m3oBRacD/CweYI4YbxHkW6hAD3KOeHUMM7zDr5b6Zb14L9CnPQ9LewYDiP4p7t3mC+3802d2sOfAAAA//8dJgf4lgMAAA==
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJsb2FkQmFsYW5jZXJzLTIwMjYxMjMxVDA4MDUzNC4yNjBaIiwidG90YWxCeXRlcyI6OTE4fV19
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:38Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: f034d9a5-623f-4817-a965-b7a066d2a9ab
      teardown.extensions.gardener.cloud/policy: load-balancers
      teardown.extensions.gardener.cloud/step: delete
    name: incomplete-delete-a4d2921809-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: incomplete-27d81e1104
      uid: 1255e77c-29a5-4f03-8673-617a299333f2
    resourceVersion: "781"
    uid: 9e0af2d2-a730-4335-9a6a-bc93df1f5e4d
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJpbnZlbnRvcnktcHJpbnRlLXByaW50LTcxNTJiOTdkOTEtMSIsImNvbnRhaW5lciI6Im1haW4iLCJ0b3RhbEJ5dGVzIjo3Nzh9XX0=
    inventory-printe-print-7152b97d91-1.main.log.gz: H4sIAAAAAAAA/6yRvY4TMRSF3+XW48Hjf0+3tEuBFEQB2uLavk5MkpnV2EkkVvvuaAgb/gQNlLZ0j77vnCdouKfprsEIggvDBsHk8I67ketRiQ/QAW5pQ3GeUoXRdXDBFneUNmWK9OejtivTtsL48Qn2ZUowwvv5cDoSdFDW13k+MJ+1k1YFYylHZ8hCB7VhW2PvLlgaJehgDp8orngJG0IHp6/3OaWYo0xMBq+ZkpSZt8mzFEg6Qo7KrXFpKWdaYAQKtY+19HipfZyPt9z7K9xbWmqpjab2DfO5u4G/mTG9xgNOkZYXfHSCBhQKk8zWDF46L60XpF1wGg0yPgiptLHOY4iJck+H0NOJXag2NvR4xM/z9B3mRfueHtuPzqfH7YKJXu2v/1d3hVLwiJoNQlumDHLmeQ7M5UDaoFQix3W3lBaqldYV/jPwwy/1bWg5l/hTa7/PnaXgPmfnIiWV0dq/eOMSd+VMN2U7aC1SMMwbnpkSijMcLGdOBsqrFNfDP8398PwlAAD//+aX49oKAwAA
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:53Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: b1d54514-5a77-4346-9fd7-500bf4c6207d
      teardown.extensions.gardener.cloud/policy: inventory
      teardown.extensions.gardener.cloud/step: print
    name: inventory-printe-print-7152b97d91-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: inventory-printed-c37cd8706f
      uid: 6f08c725-a37d-4eae-9490-c15a32969401
    resourceVersion: "940"
    uid: 98173f93-6d1e-4593-9d70-1006a7691564
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    token: dmFsaWQtdG9rZW4=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:05Z"
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
      teardown.extensions.gardener.cloud/input: saved
    name: running-8677e1a36f-running-cloud-49ee7136fc-copy
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: running-8677e1a36f
      uid: fc9ce466-1103-4e3d-914f-f967b691e581
    resourceVersion: "400"
    uid: d9987471-c1f8-4517-965a-b7ae180a5ab0
  type: Opaque
- apiVersion: v1
  data:
    .fence-20261231T080534.127Z.log.gz: H4sIAAAAAAAA/7SRQY/TMBCF7/sr3g9Iq6RJN6vcgANC4rBS0R5yG9mTeCR3DPa4Vf49agEBoleOlp6+9z3PoT0877rDru++tC9Te5z6Yd8dxhmZyQXRFRYYLtZinJ/+TR/3/dDNEC1GMbLHG0XxZKLrO3+WUiTpa4riNhhT9umqu4XV8W5Yjr3z1L24BtcgLiDzUgsX8IXzBuUrPify7ymSOs44cb6I4wafdM1cSoOPZHylrcEr5yLFWO0txXrmD5HkjJTx43lS+lpCsof+QzvO95F3LUiBJkMJ1bCxTSD4vCFXRVpAvyxuOfJnMWP/APu8H/pxhs8kKrpOfxfc4A1IPTJ/q1ysQBRLlDUYAl0YVU0ifsLG+UHDuB/aYcapOsfs2U9/HgqBfutB0//4TBS5zXlgNj99DwAA//8UnIhnVgIAAA==
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJmZW5jZS0yMDI2MTIzMVQwODA1MzQuMTI3WiIsInRvdGFsQnl0ZXMiOjU5OH1dfQ==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:37Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: b62e2952-3da3-45b6-b9ff-99cc36a82e33
      teardown.extensions.gardener.cloud/policy: fences
      teardown.extensions.gardener.cloud/step: default
    name: succeeded-default-0bed4b6cbf-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: succeeded-2fcc5f3de8
      uid: 3df5d758-67ef-4fff-adb8-298609bb2204
    resourceVersion: "767"
    uid: b2b657f5-a388-45e7-9f0a-623b4b066da9
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJzdWNjZWVkZWQtZGVsZXRlLTY4ZGY1MmRkYWYtMSIsImNvbnRhaW5lciI6Im1haW4iLCJ0b3RhbEJ5dGVzIjoxODl9LHsicG9kIjoic3VjY2VlZGVkLWRlbGV0ZS02OGRmNTJkZGFmLTEtdmVyaWZ5IiwiY29udGFpbmVyIjoibWFpbiIsInRvdGFsQnl0ZXMiOjE4fV19
    succeeded-delete-68df52ddaf-1-verify.main.log.gz: H4sIAAAAAAAA/8rLVyhKTc4vSlHILFbISU0r4QIEAAD//yoDIyoSAAAA
    succeeded-delete-68df52ddaf-1.main.log.gz: H4sIAAAAAAAA/wpxdQxy8Q/3i3f2CQ0OcQ2K93P0deWCiwb4+3g6RyL4jiEhrr4BIVwY2rw9/VyQtDkGOfrGR/n7IRkVHOIagKkPZF1wgKOzK6ZUqKcLV3JOaXFJapFeVnF+HldVfl6qQmpFYm5BTqpeflE6FyAAAP//KW1ZWL0AAAA=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:41Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: b62e2952-3da3-45b6-b9ff-99cc36a82e33
      teardown.extensions.gardener.cloud/policy: records
      teardown.extensions.gardener.cloud/step: delete
    name: succeeded-delete-68df52ddaf-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: succeeded-2fcc5f3de8
      uid: 3df5d758-67ef-4fff-adb8-298609bb2204
    resourceVersion: "847"
    uid: d9f150b3-184c-4d4f-a3e2-00076bf5e9d2
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    .fence-20261231T080534.128Z.log.gz: H4sIAAAAAAAA/3yQy4rbQBBF9/6K+wGW0MuS0S5kHQgkZKFdq7ukLiNXJ90lG/19kAlkhhGzv5xzuFVRtVlZZXX5s7j2xaWvm7ysrgMiGetZZqgn2GVNSvH0cX3Jm6IbwJLULAs5/DILO6Ms8xd355Q4yPewsN2gZKILT8kmEkvZZXRtPY5TPZ3x9Gw9Ik1rogR6UNwg9EQYb2QVYYKNQW5hTPlo1PrjkKYdXrUvPjhBgiL5VbGR9jBwcUNcZecZfA0y8fzN/N6Xxt1ZldwBuM2buhvgomFhmfv3ih1/hhGHSH9WSprAgmnh2Su8eRBWUV7wD9YNB4Yur8tiwI/VWiJHrn/7Obz5nwcJn/6CxHvXgWI4/Q0AAP//+dWodeoBAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJmZW5jZS0yMDI2MTIzMVQwODA1MzQuMTI4WiIsInRvdGFsQnl0ZXMiOjQ5MH1dfQ==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-31T08:05:37Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: b62e2952-3da3-45b6-b9ff-99cc36a82e33
      teardown.extensions.gardener.cloud/policy: fences
      teardown.extensions.gardener.cloud/step: listed
    name: succeeded-listed-48d9463b83-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: succeeded-2fcc5f3de8
      uid: 3df5d758-67ef-4fff-adb8-298609bb2204
    resourceVersion: "764"
    uid: ae02d917-04e8-4f93-b9eb-f0459f1bd1c4
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  binaryData:
    region: bm9ydGg=
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 2f71b4d5-15c3-4adc-863c-fcec22df6ba5
      teardown.extensions.gardener.cloud/input: saved
    name: armed-1738da3e58-armed-settings-34e29b727e-copy
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: armed-1738da3e58
      uid: 5b3f9e14-e405-4393-b4f4-e8357510cdd3
    resourceVersion: "422"
    uid: 37e8e5a9-ff29-4238-a1f3-51abc970ba6b
- apiVersion: v1
  binaryData:
    region: bm9ydGg=
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
      teardown.extensions.gardener.cloud/input: saved
    name: running-8677e1a36f-running-settings-9c27ec6913-copy
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: running-8677e1a36f
      uid: fc9ce466-1103-4e3d-914f-f967b691e581
    resourceVersion: "420"
    uid: 877748c2-6460-4b59-b170-6625846a868c
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      teardown.extensions.gardener.cloud/cluster: '{"kind":"DemoCluster.example.com","namespace":"upgrade","name":"cloud-running","uid":"734e8904-cd54-4168-8c96-0e211b8a3e0f","labels":{"cloud":"true"},"creationTimestamp":"2026-12-31T08:05:06Z","deletionTimestamp":"2026-12-31T08:05:33Z"}'
      teardown.extensions.gardener.cloud/inventory: '{"takenAt":null,"ageSeconds":null,"problem":"the
        cluster cannot be listed: input kubeconfig: Secret upgrade/cloud-running-kubeconfig
        does not exist","things":[]}'
    creationTimestamp: "2026-12-31T08:05:43Z"
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 734e8904-cd54-4168-8c96-0e211b8a3e0f
      teardown.extensions.gardener.cloud/policy: cloud
      teardown.extensions.gardener.cloud/step: leaks
    name: cloud-running-leaks-d26fb07c43-1
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: cloud-running-0c650bdd15
      uid: b64418e9-c4f4-4ca6-91c9-9cb8b934f960
    resourceVersion: "899"
    uid: a818f3d1-bde6-44a1-a677-80652b028793
  spec:
    activeDeadlineSeconds: 1195
    automountServiceAccountToken: false
    containers:
    - args:
      - delete
      - --provider=aws
      - --region=eu-west-1
      - --endpoint=http://10.88.0.1:33617
      - --cluster-id=cloud-running
      - --disks=all
      - --cluster-created=2026-12-31T08:05:06Z
      - --inventory=/teardown/inventory.json
      - --expect-account=100000000001
      - --expect-region=eu-west-1
      - --yes=true
      - --max-deletions=200
      - --wait=15m0s
      - --credentials=/teardown/inputs/credentials
      - --termination-log=/dev/termination-log
      env:
      - name: TEARDOWN_CLUSTER_NAME
        value: cloud-running
      - name: TEARDOWN_CLUSTER_NAMESPACE
        value: upgrade
      - name: TEARDOWN_CLUSTER_UID
        value: 734e8904-cd54-4168-8c96-0e211b8a3e0f
      - name: TEARDOWN_CLUSTER_KIND
        value: DemoCluster.example.com
      - name: TEARDOWN_POLICY
        value: cloud
      - name: TEARDOWN_STEP
        value: leaks
      - name: TEARDOWN_ATTEMPT
        value: "1"
      image: localhost/previous/teardown-cloud:dev
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
      - mountPath: /teardown/inputs/credentials
        name: teardown-input-credentials
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeName: local
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      runAsGroup: 65532
      runAsNonRoot: true
      runAsUser: 65532
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: teardown
      projected:
        defaultMode: 420
        sources:
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.annotations['teardown.extensions.gardener.cloud/cluster']
              path: cluster.json
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.annotations['teardown.extensions.gardener.cloud/inventory']
              path: inventory.json
    - name: teardown-input-credentials
      secret:
        defaultMode: 420
        secretName: cloud-running-leaks-d26fb07c43-1-in-credentials
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:45Z"
      observedGeneration: 2
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:44Z"
      observedGeneration: 2
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:45Z"
      observedGeneration: 2
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:45Z"
      observedGeneration: 2
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:44Z"
      observedGeneration: 2
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        cpu: 10m
        memory: 32Mi
      containerID: containerd://a2a309c712697c504a94b905022aeed62939dd4e025229293dc9233ef2d76d20
      image: localhost/previous/teardown-cloud:dev
      imageID: sha256:c56b2c7956efbdf47f517c15527343ecb898953e13335e7f1878cc47b498c9f7
      lastState: {}
      name: main
      ready: true
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T08:05:44Z"
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
        recursiveReadOnly: Disabled
      - mountPath: /teardown/inputs/credentials
        name: teardown-input-credentials
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.88.0.1
    hostIPs:
    - ip: 10.88.0.1
    observedGeneration: 2
    phase: Running
    podIP: 10.88.0.14
    podIPs:
    - ip: 10.88.0.14
    qosClass: Burstable
    startTime: "2026-12-31T08:05:44Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      teardown.extensions.gardener.cloud/cluster: '{"kind":"DemoCluster.example.com","namespace":"upgrade","name":"running","uid":"aa33c2e6-df51-4af2-bc5f-11415a81d51f","labels":{"inputs":"true","waiting":"true"},"creationTimestamp":"2026-12-31T08:05:05Z","deletionTimestamp":"2026-12-31T08:05:33Z"}'
    creationTimestamp: "2026-12-31T08:05:34Z"
    finalizers:
    - batch.kubernetes.io/job-tracking
    generateName: running-job-41b02b0649-1-
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: cb9007a4-b9c8-4084-b0ac-7f05d1d42312
      batch.kubernetes.io/job-name: running-job-41b02b0649-1
      controller-uid: cb9007a4-b9c8-4084-b0ac-7f05d1d42312
      job-name: running-job-41b02b0649-1
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
      teardown.extensions.gardener.cloud/policy: waiting
      teardown.extensions.gardener.cloud/step: job
    name: running-job-41b02b0649-1-dr94t
    namespace: teardown-work
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: running-job-41b02b0649-1
      uid: cb9007a4-b9c8-4084-b0ac-7f05d1d42312
    resourceVersion: "759"
    uid: 16d6e3fa-f2f1-4f89-8f95-5863c2c98dca
  spec:
    activeDeadlineSeconds: 1205
    automountServiceAccountToken: false
    containers:
    - command:
      - sh
      - -c
      - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo after
        the upgrade
      env:
      - name: TEARDOWN_CLUSTER_NAME
        value: running
      - name: TEARDOWN_CLUSTER_NAMESPACE
        value: upgrade
      - name: TEARDOWN_CLUSTER_UID
        value: aa33c2e6-df51-4af2-bc5f-11415a81d51f
      - name: TEARDOWN_CLUSTER_KIND
        value: DemoCluster.example.com
      - name: TEARDOWN_POLICY
        value: waiting
      - name: TEARDOWN_STEP
        value: job
      - name: TEARDOWN_ATTEMPT
        value: "1"
      image: localhost/busybox:dev
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeName: local
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      runAsGroup: 65532
      runAsNonRoot: true
      runAsUser: 65532
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: teardown
      projected:
        defaultMode: 420
        sources:
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.annotations['teardown.extensions.gardener.cloud/cluster']
              path: cluster.json
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:36Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:34Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:36Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:36Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:34Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        cpu: 10m
        memory: 32Mi
      containerID: containerd://d250dcbe78985261e3e2fa0d9fb6eb7c5d82330ee5ade3708c16ebd7e7d66313
      image: localhost/busybox:dev
      imageID: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
      lastState: {}
      name: main
      ready: true
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T08:05:36Z"
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.88.0.1
    hostIPs:
    - ip: 10.88.0.1
    observedGeneration: 1
    phase: Running
    podIP: 10.88.0.6
    podIPs:
    - ip: 10.88.0.6
    qosClass: Burstable
    startTime: "2026-12-31T08:05:34Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      teardown.extensions.gardener.cloud/cluster: '{"kind":"DemoCluster.example.com","namespace":"upgrade","name":"running","uid":"aa33c2e6-df51-4af2-bc5f-11415a81d51f","labels":{"inputs":"true","waiting":"true"},"creationTimestamp":"2026-12-31T08:05:05Z","deletionTimestamp":"2026-12-31T08:05:33Z"}'
    creationTimestamp: "2026-12-31T08:05:34Z"
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
      teardown.extensions.gardener.cloud/policy: waiting
      teardown.extensions.gardener.cloud/step: pod
    name: running-pod-c0abfdf5f6-1
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: running-8677e1a36f
      uid: fc9ce466-1103-4e3d-914f-f967b691e581
    resourceVersion: "779"
    uid: 87cbf2f4-6eea-4ae4-83bd-5167801bf23b
  spec:
    activeDeadlineSeconds: 1205
    automountServiceAccountToken: false
    containers:
    - command:
      - sh
      - -c
      - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo after
        the upgrade
      env:
      - name: TEARDOWN_CLUSTER_NAME
        value: running
      - name: TEARDOWN_CLUSTER_NAMESPACE
        value: upgrade
      - name: TEARDOWN_CLUSTER_UID
        value: aa33c2e6-df51-4af2-bc5f-11415a81d51f
      - name: TEARDOWN_CLUSTER_KIND
        value: DemoCluster.example.com
      - name: TEARDOWN_POLICY
        value: waiting
      - name: TEARDOWN_STEP
        value: pod
      - name: TEARDOWN_ATTEMPT
        value: "1"
      image: localhost/busybox:dev
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
      - mountPath: /teardown/inputs/cloud
        name: teardown-input-cloud
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeName: local
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      runAsGroup: 65532
      runAsNonRoot: true
      runAsUser: 65532
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: teardown
      projected:
        defaultMode: 420
        sources:
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.annotations['teardown.extensions.gardener.cloud/cluster']
              path: cluster.json
    - name: teardown-input-cloud
      secret:
        defaultMode: 420
        secretName: running-8677e1a36f-running-cloud-49ee7136fc-copy
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:37Z"
      observedGeneration: 2
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:34Z"
      observedGeneration: 2
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:37Z"
      observedGeneration: 2
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:37Z"
      observedGeneration: 2
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T08:05:34Z"
      observedGeneration: 2
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        cpu: 10m
        memory: 32Mi
      containerID: containerd://e5b6a95f7c4cf86654cbf79b25fb653826f6b9be490e95fcfc6838e64d681fe7
      image: localhost/busybox:dev
      imageID: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
      lastState: {}
      name: main
      ready: true
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T08:05:37Z"
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
        recursiveReadOnly: Disabled
      - mountPath: /teardown/inputs/cloud
        name: teardown-input-cloud
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.88.0.1
    hostIPs:
    - ip: 10.88.0.1
    observedGeneration: 2
    phase: Running
    podIP: 10.88.0.8
    podIPs:
    - ip: 10.88.0.8
    qosClass: Burstable
    startTime: "2026-12-31T08:05:34Z"
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-31T08:05:34Z"
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
      teardown.extensions.gardener.cloud/policy: waiting
      teardown.extensions.gardener.cloud/step: job
    name: running-job-41b02b0649-1
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: running-8677e1a36f
      uid: fc9ce466-1103-4e3d-914f-f967b691e581
    resourceVersion: "780"
    uid: cb9007a4-b9c8-4084-b0ac-7f05d1d42312
  spec:
    backoffLimit: 0
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: Failed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: cb9007a4-b9c8-4084-b0ac-7f05d1d42312
    suspend: false
    template:
      metadata:
        annotations:
          teardown.extensions.gardener.cloud/cluster: '{"kind":"DemoCluster.example.com","namespace":"upgrade","name":"running","uid":"aa33c2e6-df51-4af2-bc5f-11415a81d51f","labels":{"inputs":"true","waiting":"true"},"creationTimestamp":"2026-12-31T08:05:05Z","deletionTimestamp":"2026-12-31T08:05:33Z"}'
        labels:
          batch.kubernetes.io/controller-uid: cb9007a4-b9c8-4084-b0ac-7f05d1d42312
          batch.kubernetes.io/job-name: running-job-41b02b0649-1
          controller-uid: cb9007a4-b9c8-4084-b0ac-7f05d1d42312
          job-name: running-job-41b02b0649-1
          teardown.extensions.gardener.cloud/attempt: "1"
          teardown.extensions.gardener.cloud/cluster-uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
          teardown.extensions.gardener.cloud/policy: waiting
          teardown.extensions.gardener.cloud/step: job
      spec:
        activeDeadlineSeconds: 1205
        automountServiceAccountToken: false
        containers:
        - command:
          - sh
          - -c
          - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo
            after the upgrade
          env:
          - name: TEARDOWN_CLUSTER_NAME
            value: running
          - name: TEARDOWN_CLUSTER_NAMESPACE
            value: upgrade
          - name: TEARDOWN_CLUSTER_UID
            value: aa33c2e6-df51-4af2-bc5f-11415a81d51f
          - name: TEARDOWN_CLUSTER_KIND
            value: DemoCluster.example.com
          - name: TEARDOWN_POLICY
            value: waiting
          - name: TEARDOWN_STEP
            value: job
          - name: TEARDOWN_ATTEMPT
            value: "1"
          image: localhost/busybox:dev
          imagePullPolicy: IfNotPresent
          name: main
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - mountPath: /teardown
            name: teardown
            readOnly: true
        dnsPolicy: ClusterFirst
        enableServiceLinks: false
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext:
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        volumes:
        - name: teardown
          projected:
            defaultMode: 420
            sources:
            - downwardAPI:
                items:
                - fieldRef:
                    apiVersion: v1
                    fieldPath: metadata.annotations['teardown.extensions.gardener.cloud/cluster']
                  path: cluster.json
  status:
    active: 1
    conditions:
    - lastProbeTime: "2026-12-31T08:05:34Z"
      lastTransitionTime: "2026-12-31T08:05:34Z"
      message: Job resumed
      reason: JobResumed
      status: "False"
      type: Suspended
    ready: 1
    startTime: "2026-12-31T08:05:34Z"
    terminating: 0
    uncountedTerminatedPods: {}
kind: List
metadata:
  resourceVersion: ""
