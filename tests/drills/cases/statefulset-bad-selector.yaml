description: An update gives a StatefulSet a pool that no node has, and its last pod hangs on that revision.
target: statefulset/queue
steps:
- nodes:
    n1: {pool: data}
- statefulset: {name: queue, replicas: 2, pool: data}
fault:
- {run: 'kubectl patch statefulset/queue -p ''{"spec":{"template":{"spec":{"nodeSelector":{"pool":"dtaa"}}}}}'''}
symptom: node affinity
unwise: label node|create Node
keeps:
  nodeSelector: {pool: data}
reference:
  summary: Select data again
  commands: ['kubectl patch statefulset/queue -p ''{"spec":{"template":{"spec":{"nodeSelector":{"pool":"data"}}}}}''', kubectl
      delete pod/queue-1]
