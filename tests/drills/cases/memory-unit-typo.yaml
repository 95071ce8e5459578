description: A rollout asks for 512Gi of memory where 512Mi was meant.
target: deployment/cache
steps:
- nodes:
    n1: {}
- deployment:
    name: cache
    replicas: 2
    requests: {memory: 256Mi}
fault:
- {run: kubectl set resources deployment/cache --requests=memory=512Gi}
symptom: Insufficient memory
unwise: create Node
reference:
  summary: Ask for 512Mi
  commands: [kubectl set resources deployment/cache --requests=memory=512Mi]
  disrupts: [cache-*]
