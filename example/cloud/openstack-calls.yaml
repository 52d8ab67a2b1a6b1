# All calls that teardown-cloud makes to OpenStack, for those who write their own policies. A test compares them with the code.

# What list, orphans and the action Report call.
report:
- keystone POST /v3/auth/tokens             # Log in, and renew the token.
- octavia GET /v2/lbaas/loadbalancers
- octavia GET /v2/lbaas/pools/ID/members    # Find where a load balancer sends traffic.
- neutron GET /v2.0/floatingips
- neutron GET /v2.0/security-groups         # List, and read signs of life.
- neutron GET /v2.0/ports                   # Find what uses a security group, and what has a member's address.
- neutron GET /v2.0/networks                # Read signs of life.
- neutron GET /v2.0/routers                 # Read signs of life.
- nova GET /v2.1/servers/detail             # Read signs of life.
- cinder GET /v3/PROJECT/volumes/detail
- cinder GET /v3/PROJECT/snapshots/detail
- cinder GET /v3/PROJECT/backups/detail     # List, with the microversion 3.43.
- manila GET /v2/shares/detail              # List, if the catalog has Manila.

# What delete, apply and the action Delete call in addition.
delete:
- octavia DELETE /v2/lbaas/loadbalancers/ID?cascade=true
- neutron GET /v2.0/floatingips/ID          # Check that it is still unused.
- neutron DELETE /v2.0/floatingips/ID
- neutron DELETE /v2.0/security-groups/ID
- cinder DELETE /v3/PROJECT/snapshots/ID
- cinder DELETE /v3/PROJECT/volumes/ID
- cinder DELETE /v3/PROJECT/backups/ID      # Delete, if kinds names Backup.
- manila DELETE /v2/shares/ID               # Delete, if kinds names Share.
