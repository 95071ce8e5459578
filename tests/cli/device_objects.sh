# shellcheck shell=bash
# Stored objects for devices.golden. Each function prints YAML documents; FIELDS are the inside of a flow map.

stamp='creationTimestamp: "2026-01-01T00:00:00Z"'

# gpus DEVICES: the node n1 with these devices, and the class gpu.
gpus() {
  echo "--- {apiVersion: v1, kind: Node, metadata: {name: n1, $stamp}, status: {allocatable: {cpu: \"4\", pods: \"110\"}}}"
  echo "--- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu, $stamp}, spec: {}}"
  echo "--- {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: s, $stamp},
    spec: {driver: gpu.io, nodeName: n1, pool: {name: p, generation: 1, resourceSliceCount: 1}, devices: [$1]}}"
}

# claim NAME [DEMAND FIELDS] [STATUS FIELDS]
claim() {
  echo "--- {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: $1, $stamp},
    spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, ${2-}}}]}}, status: {${3-}}}"
}

# allocation DEVICE NODE [RESULT FIELDS]: a field of a claim's status.
allocation() {
  echo "allocation: {allocationTimestamp: \"2026-01-01T00:00:00Z\",
    devices: {results: [{request: r, driver: gpu.io, pool: p, device: $1, ${3-}}]},
    nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [$2]}]}]}}"
}

# app CLAIM...: the pending pod app.
app() {
  local entries=
  for name; do entries+="{name: $name, resourceClaimName: $name},"; done
  echo "--- {apiVersion: v1, kind: Pod, metadata: {name: app, uid: now, $stamp},
    spec: {containers: [{name: main, image: app}], resourceClaims: [$entries]}}"
}
