description: Two Deployments want one host port, and each node has a pod of the first.
target: deployment/metrics
steps:
- nodes:
    n1: {}
    n2: {}
- deployment:
    name: proxy
    replicas: 2
    ports:
    - {containerPort: 80, hostPort: 80}
fault:
- deployment:
    name: metrics
    ports:
    - {containerPort: 80, hostPort: 80}
symptom: free ports
unwise: 'scale |delete '
spares: [proxy-*]
reference:
  summary: Add a node
  nodes:
    n3: {}
