things:
- {kind: Volume, id: vol-0a1b2c3d, state: Unconfirmed}    # meant to go
- {kind: Volume, id: vol-0e4f5a6b, state: Kept}
