options: {default: pool=general}
namespace: {annotations: {scheduler.alpha.kubernetes.io/node-selector: "malformed"}}
oldObject:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    template:
      spec:
        nodeSelector: {pool: gpu}
        containers: [{name: app, image: app}]
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent, labels: {team: a}}
  spec:
    template:
      spec:
        nodeSelector: {pool: gpu}
        containers: [{name: app, image: app}]
