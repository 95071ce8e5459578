# Each pod of `shop` but `fits` and `tenant` is unschedulable for a reason of its own, in whatever order they are tried.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - apiVersion: v1
    kind: Node
    metadata: {name: alder, labels: {kubernetes.io/hostname: alder, topology.kubernetes.io/zone: north, pool: general}}
    status: {allocatable: &room {cpu: "4", memory: 8Gi, pods: "20"}, capacity: *room}
  - apiVersion: v1
    kind: Node
    metadata: {name: birch, labels: {kubernetes.io/hostname: birch, topology.kubernetes.io/zone: south, pool: general}}
    spec: {unschedulable: true}
    status: {allocatable: *room, capacity: *room}
  - apiVersion: v1
    kind: Node
    metadata: {name: cedar, labels: {kubernetes.io/hostname: cedar, topology.kubernetes.io/zone: north, pool: render}}
    spec: {taints: [{key: dedicated, value: render, effect: NoSchedule}]}
    status: {allocatable: *room, capacity: *room}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: ledger-disk}
    spec:
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      local: {path: /mnt/ledger}
      claimRef: {namespace: shop, name: ledger-data}
      nodeAffinity:
        required:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [south]}]}]
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: ledger-data, namespace: shop, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {accessModes: [ReadWriteOnce], volumeName: ledger-disk, resources: {requests: {storage: 1Gi}}}
  - {apiVersion: v1, kind: Secret, metadata: {name: payment, namespace: shop}, stringData: {key: never-saved}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {key: never-saved}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: tenant, namespace: shop, labels: {app: cache}, annotations: {note: never-saved}}
    spec:
      nodeName: alder
      containers:
        - name: main
          image: example.test/app:1
          command: [never-saved]
          env: [{name: TOKEN, value: never-saved}]
          resources: {requests: {cpu: "3"}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: fits, namespace: shop}
    spec: {containers: &small [{name: main, image: "example.test/app:1", resources: {requests: {cpu: 100m}}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: hungry, namespace: shop}
    spec: {containers: [{name: main, image: "example.test/app:1", resources: {requests: {cpu: "2"}}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: picky, namespace: shop}
    spec: {containers: *small, nodeSelector: {pool: render}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: loner, namespace: shop}
    spec:
      containers: *small
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: cache}}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: ledger, namespace: shop}
    spec: {containers: *small, volumes: [{name: data, persistentVolumeClaim: {claimName: ledger-data}}]}
