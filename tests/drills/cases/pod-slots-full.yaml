description: The only node has cpu to spare, and no free pod slot.
target: deployment/tiny
steps:
- nodes:
    n1: {pods: 3}
- deployment: {name: tiny, replicas: 3}
fault:
- {run: kubectl scale deployment/tiny --replicas=8}
symptom: Too many pods
unwise: set resources
reference:
  summary: Add two nodes
  nodes:
    n2: {pods: 3}
    n3: {pods: 3}
