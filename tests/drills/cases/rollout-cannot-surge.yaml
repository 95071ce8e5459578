description: A Deployment fills its nodes, so the first pod of its new image has no room.
target: deployment/api
steps:
- nodes:
    n1: {}
    n2: {}
- deployment:
    name: api
    replicas: 2
    requests: {cpu: 3}
fault:
- {run: 'kubectl set image deployment/api app=registry.example.com/app:2'}
symptom: Insufficient cpu
unwise: set resources|rollout undo
keeps:
  containers:
  - {image: 'registry.example.com/app:2'}
reference:
  summary: Let one replica stop first
  commands: ['kubectl patch deployment/api -p ''{"spec":{"strategy":{"rollingUpdate":{"maxUnavailable":1}}}}''']
  disrupts: [api-*]
