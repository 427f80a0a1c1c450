/mutate:
  allowed: true
  mutate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of checkout; now: true; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
  object:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
      labels:
        earlier: step
      annotations:
        example.com/seen: CREATE,pods,,dev
        patchbay.k8s/applied: labels,everything
    spec:
      containers:
        - name: app
          image: registry.example/shop/app:1.0
          resources:
            limits:
              memory: 1Gi
          env:
            - name: TAG
              value: tag-of-app
/validate:
  allowed: true
  validate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of checkout; now: true; rehearsed: step; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
  object:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: registry.example/shop/app:1.0
          resources:
            limits:
              memory: 1Gi
admit:
  exports:
    admit: function
    claimCreation: object
    defineMutator: function
    ephemeralContainers: object
    loadConfig: function
    newContainers: function
    parseQuantity: function
    podCreation: object
    podUpdate: object
    z: object
  quantities: 1000000000 100000000 500000000 134217728000000000 1000000000000000000 1000000000000 1 undefined undefined
  loadsFolder: true
  refusesMissingFile: true
  creation, no options:
    verdict: allowed; object p2qUCa; labels changed, everything changed
    mutate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of undefined; now: true; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
    validate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of undefined; now: true; rehearsed: step; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
  creation, mutate:
    verdict: allowed; object p2qUCa; labels changed, everything changed
    mutate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of looked-up; now: true; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
  creation, validate:
    verdict: allowed; object biWYLl; everything unchanged
    validate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of looked-up; now: true; rehearsed: step; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
  creation, both:
    verdict: allowed; object p2qUCa; labels changed, everything changed
    mutate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of looked-up; now: true; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
    validate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of looked-up; now: true; rehearsed: step; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
  creation, audit:
    verdict: allowed; object biWYLl; labels audited, everything audited
    mutate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of looked-up; now: true; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
    validate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of looked-up; now: true; rehearsed: step; request: CREATE,pods,,dev; sent: false; size: 3 units; tags: tag-of-app"
  update, both:
    verdict: allowed; object sOek7_; everything changed
    mutate: "applies: true,false; frozen: true; memory: ; namespace: shop of looked-up; now: true; old: app; request: UPDATE,pods,,dev; sent: false; size: 3 units; tags: "
    validate: "applies: true,false; frozen: true; memory: ; namespace: shop of looked-up; now: true; old: app; rehearsed: step; request: UPDATE,pods,,dev; sent: false; size: 3 units; tags: "
  debugging, both:
    verdict: allowed; object rrHJR2; everything changed
    mutate: "applies: true,false; frozen: true; memory: undefined; namespace: shop of looked-up; now: true; old: app; request: UPDATE,pods,ephemeralcontainers,dev; sent: false; size: 3 units; tags: tag-of-debug"
    validate: "applies: true,false; frozen: true; memory: undefined; namespace: shop of looked-up; now: true; old: app; rehearsed: step; request: UPDATE,pods,ephemeralcontainers,dev; sent: false; size: 3 units; tags: tag-of-debug"
  deletion, both:
    verdict: allowed; object b8qJkA; everything unchanged
    validate: "applies: true,false; frozen: true; memory: ; namespace: shop of looked-up; now: true; old: settings; request: DELETE,configmaps,,dev; sent: false; size: 3 units; tags: "
  data, both:
    verdict: allowed; object Pr9N93; everything changed
    mutate: "applies: true,false; frozen: true; memory: ; namespace: shop of looked-up; now: true; request: CREATE,persistentvolumeclaims,,dev; sent: false; size: 3 units; tags: "
    validate: "applies: true,false; frozen: true; memory: ; namespace: shop of looked-up; now: true; request: CREATE,persistentvolumeclaims,,dev; sent: false; size: 3 units; tags: "
  exempt, both:
    verdict: allowed; object Xyy__J; labels changed, everything exempt
  skip-in-mutate, both:
    verdict: allowed; object Hj2T20; labels changed, everything skipped
  deny-in-mutate, both:
    verdict: denied 403; labels changed, everything denied
    denial: told to deny in mutate
  conflict-in-mutate, both:
    verdict: denied 409; labels changed, everything denied
    denial: told of a conflict in mutate
  throw-in-mutate, both:
    verdict: denied 403; labels changed, everything failed
    denial: told to throw in mutate
  skip-in-validate, both:
    verdict: allowed; object Uj_Mjo; labels changed, everything changed
  deny-in-validate, both:
    verdict: denied 403; labels changed, everything denied
    denial: told to deny in validate
  conflict-in-validate, both:
    verdict: denied 409; labels changed, everything denied
    denial: told of a conflict in validate
  throw-in-validate, both:
    verdict: denied 403; labels changed, everything failed
    denial: told to throw in validate
  eviction, both:
    verdict: allowed; object lbcutc; everything unchanged
    validate: "applies: true,false; frozen: true; memory: ; namespace: shop of looked-up; now: true; parent: parent-app; request: CREATE,pods,eviction,dev; sent: false; size: 3 units; tags: "
  timekeeper, both:
    verdict: allowed; object o4mmAj; labels changed, everything changed
    mutate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of looked-up; now: 2027-01-01T00:00:00.000Z; request: CREATE,pods,,timekeeper; sent: false; size: 3 units; tags: tag-of-app"
    validate: "applies: true,false; frozen: true; memory: 1073741824000000000; namespace: shop of looked-up; now: 2027-01-01T00:00:00.000Z; rehearsed: step; request: CREATE,pods,,timekeeper; sent: false; size: 3 units; tags: tag-of-app"
