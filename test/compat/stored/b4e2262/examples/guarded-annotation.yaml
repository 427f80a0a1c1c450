# A pod may size its scratch volume with an annotation. A guard refuses a bad size in the platform team's own words,
# before the step that reads it could fail on it.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: require
    name: scratch-size
    options:
      that: >-
        ${{ [object.metadata.annotations[?'example.com/scratch'].orValue('1Gi')].all(size,
              isQuantity(size) && quantity(size).isGreaterThan(quantity('0')) &&
              !quantity(size).isGreaterThan(quantity('20Gi'))) }}
      message: >-
        the annotation example.com/scratch must be a size of at most 20Gi,
        not "${{ object.metadata.annotations['example.com/scratch'] }}"
  - mutator: sidecar
    name: scratch
    match:
      annotations: { example.com/scratch: '*' }
    options:
      volumes:
        - name: scratch
          emptyDir:
            sizeLimit: ${{ object.metadata.annotations['example.com/scratch'] }}
      volumeMounts: [{ name: scratch, mountPath: /scratch }]
