# Every key of a step, and every built-in mutator but `require`, which tenancy/config has.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: privileged
    except:
      - { namespaces: ['agent*'], reason: node agents, until: 2027-06-01 }
      - { users: [admin] }
      - { groups: [on-call] }
  - mutator: resources
    options: { requests: { cpu: 50m }, limits: { memory: 256Mi }, max: { memory: 4Gi } }
  - mutator: sidecar
    options:
      containers: [{ name: agent, image: 'fluent/fluent-bit:3.1', args: ['no', '0755', 'a: b', "two\nlines", ''] }]
  - mutator: labels
    options:
      labels: { creator: '${{ request.userInfo.username }}' }
      fromNamespace: [team]
  - mutator: node-selector
    mode: audit
    enforceIn: { namespaces: [data] }
    options: { default: { pool: apps } }
  - mutator: tolerations
    options: { notReadySeconds: 60 }
  - mutator: pod-security
    match: { namespaceSelector: { matchLabels: { example.com/tier: large } } }
  - mutator: images
    options:
      rewrite: [{ from: docker.io, to: cache.example/hub }]
  - mutator: storage-class
    options: { default: fast }
  - mutator: patch
    name: owner
    onError: skip
    match: { when: "object.metadata.?name.orValue('') == 'fragile'" }
    options:
      defaults: { spec: { hostname: '${{ object.metadata.labels.absent }}' } }
  - mutator: disruption-budget
  - mutator: eviction-hold
  - mutator: protect
    match: { objectSelector: { matchLabels: { keep: 'true' } } }
    options:
      apiResources: [configmaps]
      fields: [/data]
