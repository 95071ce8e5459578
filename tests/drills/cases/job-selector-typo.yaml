description: A Job with two pods misspells its pool.
target: job/report
steps:
- nodes:
    n1: {pool: batch}
fault:
- job: {name: report, replicas: 2, pool: bacth}
symptom: node affinity
unwise: label node|create Node
keeps:
  nodeSelector: {pool: batch}
reference:
  summary: Add a node of that name
  nodes:
    n2: {pool: bacth}
