steps:
  agent: changed
  later: changed
warnings:
  - 'patchbay: agent: container "migrate" does not get the mount at "/agent": it starts before init container "copy" has filled the volume'
  - 'patchbay: agent: container "migrate" does not get "HOME_OF_AGENT", "KEY", "JAVA_TOOL_OPTIONS", "CONFIG", which would lead to files that it lacks'
patch:
  - op: add
    path: /spec/initContainers/1
    value:
      name: copy
      image: agent
      volumeMounts:
        - name: agent
          mountPath: /agent
        - name: logs
          mountPath: /logs
          readOnly: true
  - op: add
    path: /spec/initContainers/2
    value:
      name: later
      image: later
      env:
        - name: JAVA_TOOL_OPTIONS
          value: -javaagent:/agent/agent.jar
        - name: HOME_OF_AGENT
          value: /agent
        - name: CONFIG
          value: $(HOME_OF_AGENT).yaml
        - name: KEY
          valueFrom:
            fileKeyRef:
              volumeName: agent
              path: env
              key: KEY
        - name: UNRELATED
          value: http://agent:4318 /opt/agent /agents
      volumeMounts:
        - name: agent
          mountPath: /agent
          readOnly: true
        - name: logs
          mountPath: /logs
  - op: add
    path: /spec/containers/0/env
    value:
      - name: JAVA_TOOL_OPTIONS
        value: -javaagent:/agent/agent.jar
      - name: HOME_OF_AGENT
        value: /agent
      - name: CONFIG
        value: $(HOME_OF_AGENT).yaml
      - name: KEY
        valueFrom:
          fileKeyRef:
            volumeName: agent
            path: env
            key: KEY
      - name: UNRELATED
        value: http://agent:4318 /opt/agent /agents
  - op: add
    path: /spec/containers/0/volumeMounts
    value:
      - name: agent
        mountPath: /agent
        readOnly: true
      - name: logs
        mountPath: /logs
  - op: add
    path: /spec/initContainers/0/env
    value:
      - name: UNRELATED
        value: http://agent:4318 /opt/agent /agents
  - op: add
    path: /spec/initContainers/0/volumeMounts
    value:
      - name: logs
        mountPath: /logs
  - op: add
    path: /spec/volumes
    value:
      - name: agent
        emptyDir: {}
      - name: logs
        emptyDir: {}
  - op: add
    path: /metadata/annotations
    value:
      cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: agent,logs
