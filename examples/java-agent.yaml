# A Java agent for pods that ask for it. An init container copies it in first, so a migration has it too.
# An app's own JAVA_TOOL_OPTIONS stay, unless they come from its image or from envFrom.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: sidecar
    name: java-agent
    match:
      annotations: { example.com/java-agent: 'true' }
    options:
      position: first
      targetTypes: [app, init]
      initContainers:
        - name: copy-java-agent
          image: registry.example.com/java-agent:2.20
          command: [cp, /agent.jar, /java-agent/agent.jar]
          volumeMounts: [{ name: java-agent, mountPath: /java-agent }]
      volumes: [{ name: java-agent, emptyDir: {} }]
      volumeMounts: [{ name: java-agent, mountPath: /java-agent, readOnly: true }]
      appendEnv:
        - { name: JAVA_TOOL_OPTIONS, value: '-javaagent:/java-agent/agent.jar' }
