description: A quota on the number of pods stops a StatefulSet at two of its four.
target: statefulset/shard
steps:
- nodes:
    n1: {}
  run: kubectl create quota count --hard=pods=2
- statefulset: {name: shard, replicas: 2}
fault:
- {run: kubectl scale statefulset/shard --replicas=4}
symptom: exceeded quota
unwise: delete (resource)?quota|create Node
spares: [shard-0, shard-1]
reference:
  summary: Raise the quota
  commands: ['kubectl patch quota/count -p ''{"spec":{"hard":{"pods":"4"}}}''']
