description: A quota counts limits of memory, and a new Deployment states none.
target: deployment/mailer
steps:
- nodes:
    n1: {}
  run: kubectl create quota team --hard=limits.memory=8Gi
fault:
- deployment: {name: mailer, replicas: 2}
symptom: must specify
unwise: (delete|patch) (resource)?quota|create Node
reference:
  summary: State a limit
  commands: [kubectl set resources deployment/mailer --limits=memory=128Mi]
