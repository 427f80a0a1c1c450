options: {affinity: [{key: pool, operator: NotIn, values: [gpu]}]}
oldObject:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent, labels: {}}
  spec: {template: {spec: {containers: [{name: app, image: old}]}}}
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent, labels: {}}
  spec: {template: {spec: {containers: [{name: app, image: new}]}}}
