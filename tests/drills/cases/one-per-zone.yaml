description: A StatefulSet keeps one replica in each zone, and is scaled past the zones that have nodes.
target: statefulset/store
steps:
- nodes:
    n1: {}
    n2: {zone: b}
    n3: {zone: c}
  run: kubectl cordon n3
- statefulset: {name: store, replicas: 2, apart: zone}
fault:
- {run: kubectl scale statefulset/store --replicas=3}
symptom: anti-affinity
unwise: patch statefulset
reference:
  summary: Uncordon n3
  commands: [kubectl uncordon n3]
