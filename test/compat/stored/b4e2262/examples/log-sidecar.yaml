# A log agent beside every app. A team may pick the agent's tag and memory with two pod annotations,
# but not its repository, and no more than 512Mi.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: sidecar
    name: log-agent
    except:
      - annotations: { example.com/logs: 'false' }
        reason: the team ships its own logs
    options:
      containers:
        - name: log-agent
          image: registry.example.com/log-agent:${{ object.metadata.annotations[?'example.com/log-agent-tag'].orValue('3.1') }}
          volumeMounts: [{ name: logs, mountPath: /var/log/app, readOnly: true }]
          resources:
            requests: { cpu: 20m, memory: 32Mi }
            limits:
              memory: >-
                ${{ object.metadata.annotations[?'example.com/log-agent-memory'].optMap(asked,
                  quantity(asked).isGreaterThan(quantity('512Mi')) ? '512Mi' :
                  quantity(asked).isLessThan(quantity('32Mi')) ? '32Mi' : asked).orValue('64Mi') }}
      volumeMounts: [{ name: logs, mountPath: /var/log/app }]
      volumes: [{ name: logs, emptyDir: {} }]
