# shellcheck shell=bash
# Stored objects for the golden files of gangs. Each function prints YAML documents; FIELDS are the inside of a flow map.

stamp='creationTimestamp: "2026-01-01T00:00:00Z"'

# node NAME CPU [SPEC FIELDS] [LABELS]
node() {
  echo "--- {apiVersion: v1, kind: Node, metadata: {name: $1, $stamp, labels: {${4-}}}, spec: {${3-}},
    status: {allocatable: {cpu: \"$2\", pods: \"110\"}, nodeInfo: {kubeletVersion: v1.35.4}}}"
}

# pods STEM COUNT CPU [METADATA FIELDS] [SPEC FIELDS] [PHASE]
pods() {
  for ((i = 0; i < $2; i++)); do
    echo "--- {apiVersion: v1, kind: Pod, metadata: {name: $1-$i, $stamp, ${4-}}, status: {phase: ${6-Pending}},
      spec: {containers: [{name: main, image: app, resources: {requests: {cpu: \"$3\"}}}], ${5-}}}"
  done
}

# object API_VERSION KIND NAME [SPEC FIELDS] [STATUS FIELDS] [METADATA FIELDS]
object() {
  echo "--- {apiVersion: $1, kind: $2, metadata: {name: $3, $stamp, ${6-}}, spec: {${4-}}, status: {${5-}}}"
}

podgroup() { object scheduling.x-k8s.io/v1alpha1 PodGroup "$@"; }
koordinator_podgroup() { object scheduling.sigs.k8s.io/v1alpha1 PodGroup "$@"; }

# Metadata fields for a member: of GANG, and lightweight GANG MINIMUM [ANNOTATIONS].
of() { echo "labels: {scheduling.x-k8s.io/pod-group: $1, ${2-}}"; }
lightweight() {
  echo "labels: {pod-group.scheduling.sigs.k8s.io/name: $1, pod-group.scheduling.sigs.k8s.io/min-available: \"$2\"},
    annotations: {${3-}}"
}

# coscheduling [ARGUMENTS] [PLUGIN FIELDS]
coscheduling() {
  echo "--- {apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [{
    pluginConfig: [{name: Coscheduling, args: {${1-}}}], plugins: {multiPoint: {enabled: [{name: Coscheduling}]},
    ${2-queueSort: {enabled: [{name: Coscheduling\}], disabled: [{name: '*'\}]\}} }}]}"
}
