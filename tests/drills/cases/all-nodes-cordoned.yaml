description: An upgrade has left both nodes cordoned, and the replicas need both.
target: deployment/web
steps:
- nodes:
    n1: {}
    n2: {}
  run: kubectl cordon n1 n2
fault:
- deployment:
    name: web
    replicas: 2
    requests: {cpu: 3}
symptom: were unschedulable
unwise: tolerations|create Node
reference:
  summary: Uncordon both
  commands: [kubectl uncordon n1 n2]
