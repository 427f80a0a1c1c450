# Keeps workloads off the GPU pool, whatever zones or nodes they choose besides. In a namespace labelled
# example.com/gpus=true, a pod that asks for a GPU may go there.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: node-selector
    name: off-gpu-pool
    except:
      - namespaceSelector:
          matchLabels: { example.com/gpus: 'true' }
        when: object.spec.containers.exists(c, c.?resources.?limits[?'nvidia.com/gpu'].orValue('0') != '0')
      - namespaces: [monitoring]
        reason: node agents run on every node
    options:
      namespaceAnnotation: false
      affinity: [{ key: example.com/pool, operator: NotIn, values: [gpu] }]
