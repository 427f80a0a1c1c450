options: {fsGroup: 10001}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: app}
  spec:
    containers: [{name: app, image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
    securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
