example ca-bundle-and-proxy:
  status: 0
  Deployment shop/web: allowed; object FiLDYH; ca-and-proxy changed
  Deployment shop/cart: allowed; object Hw48I5; ca-and-proxy changed
  Pod shop/greedy: allowed; object FIKgsC; ca-and-proxy changed
  CronJob data/report: allowed; object xEPYpw; ca-and-proxy changed
  StatefulSet data/db: allowed; object d49VND; ca-and-proxy changed
  DaemonSet agents/agent: allowed; object otGxjQ; ca-and-proxy changed
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example collector-after-mesh:
  status: 0
  Deployment shop/web: allowed; object BFlV2x; collector changed
  Deployment shop/cart: allowed; object zCVbh4; collector changed
  Pod shop/greedy: allowed; object yMM3eu; collector changed
  CronJob data/report: allowed; object WavT9k; collector changed
  StatefulSet data/db: allowed; object kMic7O; collector changed
  DaemonSet agents/agent: allowed; object a0NOEC; collector skipped
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example dedicated-nodes:
  status: 1
  Deployment shop/web: allowed; object RdEFaj; node-selector changed, tolerations changed
  Deployment shop/cart: allowed; object XaNXC6; node-selector changed, tolerations changed
  Pod shop/greedy: denied; object jB32gg; node-selector denied, tolerations skipped
  CronJob data/report: allowed; object 3DiAjJ
  StatefulSet data/db: allowed; object 22T6Sw
  DaemonSet agents/agent: allowed; object a0NOEC
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example guarded-annotation:
  status: 0
  Deployment shop/web: allowed; object jQfkWI; scratch-size unchanged
  Deployment shop/cart: allowed; object 87Hxgd; scratch-size unchanged
  Pod shop/greedy: allowed; object jB32gg; scratch-size unchanged
  CronJob data/report: allowed; object 3DiAjJ; scratch-size unchanged
  StatefulSet data/db: allowed; object 22T6Sw; scratch-size unchanged
  DaemonSet agents/agent: allowed; object a0NOEC; scratch-size unchanged
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example java-agent:
  status: 0
  Deployment shop/web: allowed; object jQfkWI
  Deployment shop/cart: allowed; object 87Hxgd
  Pod shop/greedy: allowed; object jB32gg
  CronJob data/report: allowed; object 3DiAjJ
  StatefulSet data/db: allowed; object 22T6Sw
  DaemonSet agents/agent: allowed; object a0NOEC
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example leaving-psp:
  status: 0
  Deployment shop/web: allowed; object 8FwUL4; privileged changed, pod-security changed
  Deployment shop/cart: allowed; object y4pIiV; privileged unchanged, pod-security changed
  Pod shop/greedy: allowed; object flo4Nv; privileged changed, pod-security changed
  CronJob data/report: allowed; object tWoHm9; privileged unchanged, pod-security changed
  StatefulSet data/db: allowed; object oa5JCz; privileged unchanged, pod-security changed
  DaemonSet agents/agent: allowed; object a0NOEC; privileged exempt, pod-security exempt
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example log-sidecar:
  status: 0
  Deployment shop/web: allowed; object -Zll2Z; log-agent changed
  Deployment shop/cart: allowed; object bBSREp; log-agent changed
  Pod shop/greedy: allowed; object jB32gg; log-agent exempt
  CronJob data/report: allowed; object c0ljOe; log-agent changed
  StatefulSet data/db: allowed; object IBmSp3; log-agent changed
  DaemonSet agents/agent: allowed; object a0NOEC; log-agent skipped
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example off-gpu-pool:
  status: 0
  Deployment shop/web: allowed; object 4Kz_IA; off-gpu-pool changed
  Deployment shop/cart: allowed; object Cy7F7T; off-gpu-pool changed
  Pod shop/greedy: allowed; object V4xkBO; off-gpu-pool changed
  CronJob data/report: allowed; object Qwa7bD; off-gpu-pool changed
  StatefulSet data/db: allowed; object v-Vjew; off-gpu-pool changed
  DaemonSet agents/agent: allowed; object -A2WmS; off-gpu-pool changed
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example quickstart:
  status: 0
  Deployment shop/web: allowed; object NEtR7c; log-agent changed, resources changed, labels changed, privileged changed
  Deployment shop/cart: allowed; object f7uLgM; log-agent changed, resources changed, labels changed, privileged unchanged
  Pod shop/greedy: allowed; object BoFc41; log-agent changed, resources changed, labels changed, privileged changed
  CronJob data/report: allowed; object 8FS4BF; log-agent changed, resources changed, labels changed, privileged unchanged
  StatefulSet data/db: allowed; object CT2W4v; log-agent changed, resources changed, labels changed, privileged unchanged
  DaemonSet agents/agent: allowed; object E8sCFc; log-agent skipped, resources changed, labels changed, privileged changed
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example registry-cache:
  status: 1
  Deployment shop/web: allowed; object DYufw3; images changed
  Deployment shop/cart: allowed; object 15lpax; images changed
  Pod shop/greedy: denied; object jB32gg; images denied
  CronJob data/report: allowed; object 6SLJMu; images changed
  StatefulSet data/db: allowed; object ChNUBW; images changed
  DaemonSet agents/agent: allowed; object YFA9Vz; images changed
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example resource-tiers:
  status: 1
  Deployment shop/web: allowed; object l2Wmue; small changed
  Deployment shop/cart: allowed; object mvQ-Rs; small changed
  Pod shop/greedy: denied; object jB32gg; small denied
  CronJob data/report: allowed; object 9gjq5c; large changed, small exempt
  StatefulSet data/db: allowed; object vhLUxl; large changed, small exempt
  DaemonSet agents/agent: allowed; object YH0Huy; small changed
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example safe-drains:
  status: 0
  Deployment shop/web: allowed; object jQfkWI
  Deployment shop/cart: allowed; object 87Hxgd
  Pod shop/greedy: allowed; object jB32gg
  CronJob data/report: allowed; object 3DiAjJ
  StatefulSet data/db: allowed; object 22T6Sw
  DaemonSet agents/agent: allowed; object a0NOEC
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object QSySGC; disruption-budget changed
  PodDisruptionBudget data/db: allowed; object cfxPfR; disruption-budget exempt
example scheduling-defaults:
  status: 0
  Deployment shop/web: allowed; object dT_gnj; priority-and-ndots changed
  Deployment shop/cart: allowed; object fMmrzr; priority-and-ndots changed, spread-over-zones changed
  Pod shop/greedy: allowed; object fAd5Vp; priority-and-ndots changed
  CronJob data/report: allowed; object dCVIUL; priority-and-ndots changed
  StatefulSet data/db: allowed; object 2XW7DM; priority-and-ndots changed
  DaemonSet agents/agent: allowed; object 4556U9; priority-and-ndots changed
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example spot-nodes:
  status: 0
  Deployment shop/web: allowed; object jQfkWI
  Deployment shop/cart: allowed; object dj2d9K; tolerate-spot changed, prefer-spot changed
  Pod shop/greedy: allowed; object jB32gg
  CronJob data/report: allowed; object OxcfOY; tolerate-spot changed, prefer-spot changed
  StatefulSet data/db: allowed; object 22T6Sw
  DaemonSet agents/agent: allowed; object a0NOEC
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example sql-proxy:
  status: 0
  Deployment shop/web: allowed; object jQfkWI
  Deployment shop/cart: allowed; object sGaOjj; sql-proxy changed
  Pod shop/greedy: allowed; object jB32gg
  CronJob data/report: allowed; object 3DiAjJ
  StatefulSet data/db: allowed; object 22T6Sw
  DaemonSet agents/agent: allowed; object a0NOEC
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example custom-mutator:
  status: 0
  Deployment shop/web: allowed; object _U9Gat; go-memory-limit changed, resources changed
  Deployment shop/cart: allowed; object 6XNLSv; go-memory-limit changed, resources changed
  Pod shop/greedy: allowed; object GG3J51; go-memory-limit changed, resources unchanged
  CronJob data/report: allowed; object SvmtWF; go-memory-limit changed, resources changed
  StatefulSet data/db: allowed; object AnTC3a; go-memory-limit changed, resources changed
  DaemonSet agents/agent: allowed; object IG07BH; go-memory-limit changed, resources changed
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
example shared-cluster:
  status: 1
  NamespaceConfig team-a/tracing: allowed; object r4XyWJ
  Deployment shop/web: denied; object jQfkWI; labels changed, resources changed, privileged denied
  Deployment shop/cart: allowed; object 882VTH; labels changed, resources changed, privileged unchanged
  Pod shop/greedy: denied; object jB32gg; labels changed, resources changed, privileged denied
  CronJob data/report: allowed; object R9GFQs; labels changed, resources changed, privileged unchanged
  StatefulSet data/db: allowed; object NwwBCq; labels changed, resources changed, privileged unchanged
  DaemonSet agents/agent: denied; object a0NOEC; labels changed, resources changed, privileged denied
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
imported admission.yaml:
  status: 1
  Deployment shop/cart: allowed; object -eTMgn; node-selector changed, tolerations changed
  Pod shop/greedy: allowed; object 0byLth; node-selector changed, tolerations changed
  CronJob data/report: allowed; object gKJTD2; node-selector changed, tolerations changed
  StatefulSet data/db: allowed; object S_CGor; node-selector changed, tolerations changed
  DaemonSet agents/agent: denied; object a0NOEC; node-selector changed, tolerations denied
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
imported cluster.yaml:
  status: 0
  Deployment shop/cart: allowed; object TPU114; node-selector changed, tolerations changed
  Pod shop/greedy: allowed; object W_Evjo; node-selector changed, tolerations changed
  CronJob data/report: allowed; object QpgfJD; node-selector changed, tolerations changed
  StatefulSet data/db: allowed; object hpo6tS; node-selector changed, tolerations changed
  DaemonSet agents/agent: allowed; object Zd993u; node-selector changed, tolerations unchanged
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
imported limitranges.yaml:
  status: 1
  Deployment shop/cart: allowed; object gMxskd; shop.defaults changed
  Pod shop/greedy: denied; object jB32gg; shop.defaults denied
  CronJob data/report: allowed; object 3DiAjJ
  StatefulSet data/db: allowed; object 22T6Sw
  DaemonSet agents/agent: allowed; object a0NOEC
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
imported kyverno.yaml:
  status: 0
  Deployment shop/cart: allowed; object MFXQFw; anchors changed, json-patch changed, quantities unchanged, functions changed, mirror changed
  Pod shop/greedy: allowed; object Nxuji3; anchors changed, json-patch changed, quantities changed, functions changed, mirror unchanged
  CronJob data/report: allowed; object R6jfiy; anchors changed, json-patch changed, quantities unchanged, functions changed, mirror changed
  StatefulSet data/db: allowed; object b3R3Sm; anchors changed, json-patch changed, quantities unchanged, functions changed, mirror unchanged, numbers changed
  DaemonSet agents/agent: allowed; object ZVy0-D; anchors exempt, json-patch changed, quantities unchanged, functions changed, mirror unchanged
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object 385LVL; numbers-2 changed
imported gatekeeper.yaml:
  status: 0
  Deployment shop/cart: allowed; object khfx_g; non-root changed, mirror changed, origin changed, verbose changed
  Pod shop/greedy: allowed; object 1cpyy6; non-root unchanged, mirror changed, origin changed, verbose changed
  CronJob data/report: allowed; object TALX3Y; non-root changed, mirror changed, verbose unchanged
  StatefulSet data/db: allowed; object wsMArG; non-root changed, mirror changed, verbose unchanged
  DaemonSet agents/agent: allowed; object T_QkAv; non-root exempt, mirror changed, verbose unchanged
  PersistentVolumeClaim shop/uploads: allowed; object LZ1hsQ; origin changed
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
abd0612/examples/leaving-psp.yaml:
  status: 0
  Deployment shop/cart: allowed; object y4pIiV; privileged unchanged, pod-security changed
  Pod shop/greedy: allowed; object flo4Nv; privileged changed, pod-security changed
  CronJob data/report: allowed; object tWoHm9; privileged unchanged, pod-security changed
  StatefulSet data/db: allowed; object oa5JCz; privileged unchanged, pod-security changed
  DaemonSet agents/agent: allowed; object a0NOEC; privileged exempt, pod-security exempt
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
abd0612/examples/log-sidecar.yaml:
  status: 0
  Deployment shop/cart: allowed; object bBSREp; log-agent changed
  Pod shop/greedy: allowed; object jB32gg; log-agent exempt
  CronJob data/report: allowed; object c0ljOe; log-agent changed
  StatefulSet data/db: allowed; object IBmSp3; log-agent changed
  DaemonSet agents/agent: allowed; object a0NOEC; log-agent skipped
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
abd0612/imported/admission.yaml:
  status: 1
  Deployment shop/cart: allowed; object -eTMgn; node-selector changed, tolerations changed
  Pod shop/greedy: allowed; object 0byLth; node-selector changed, tolerations changed
  CronJob data/report: allowed; object gKJTD2; node-selector changed, tolerations changed
  StatefulSet data/db: allowed; object S_CGor; node-selector changed, tolerations changed
  DaemonSet agents/agent: denied; object a0NOEC; node-selector changed, tolerations denied
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
abd0612/imported/cluster.yaml:
  status: 0
  Deployment shop/cart: allowed; object TPU114; node-selector changed, tolerations changed
  Pod shop/greedy: allowed; object W_Evjo; node-selector changed, tolerations changed
  CronJob data/report: allowed; object QpgfJD; node-selector changed, tolerations changed
  StatefulSet data/db: allowed; object hpo6tS; node-selector changed, tolerations changed
  DaemonSet agents/agent: allowed; object Ko-9as; node-selector changed, tolerations unchanged
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
b4e2262/imported/cluster.yaml:
  status: 0
  Deployment shop/cart: allowed; object TPU114; node-selector changed, tolerations changed
  Pod shop/greedy: allowed; object W_Evjo; node-selector changed, tolerations changed
  CronJob data/report: allowed; object QpgfJD; node-selector changed, tolerations changed
  StatefulSet data/db: allowed; object hpo6tS; node-selector changed, tolerations changed
  DaemonSet agents/agent: allowed; object Ko-9as; node-selector changed, tolerations unchanged
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
abd0612/imported/limitranges.yaml:
  status: 1
  Deployment shop/cart: allowed; object gMxskd; shop.defaults changed
  Pod shop/greedy: denied; object jB32gg; shop.defaults denied
  CronJob data/report: allowed; object 3DiAjJ
  StatefulSet data/db: allowed; object 22T6Sw
  DaemonSet agents/agent: allowed; object a0NOEC
  PersistentVolumeClaim shop/uploads: allowed; object w3DwmV
  PodDisruptionBudget shop/cart: allowed; object cb70mZ
  PodDisruptionBudget data/db: allowed; object cfxPfR
every mutator:
  status: 1
  Deployment shop/cart: allowed; object FMVLly; privileged unchanged, resources changed, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
  Pod shop/greedy: denied; object jB32gg; privileged changed, resources denied, sidecar changed, labels changed, node-selector audited, tolerations changed, images changed
  CronJob data/report: allowed; object toDU6i; privileged unchanged, resources changed, sidecar changed, labels changed, node-selector changed, tolerations changed, pod-security changed, images changed
  StatefulSet data/db: allowed; object LW-d0R; privileged unchanged, resources changed, sidecar changed, labels changed, node-selector changed, tolerations changed, pod-security changed, images changed, storage-class changed
  DaemonSet agents/agent: allowed; object Vwt9Zh; privileged exempt, resources changed, sidecar skipped, labels changed, node-selector audited, tolerations unchanged, images changed
  PersistentVolumeClaim shop/uploads: allowed; object pHecKX; storage-class changed
  PodDisruptionBudget shop/cart: allowed; object QSySGC; disruption-budget changed
  PodDisruptionBudget data/db: allowed; object R_DTg4; disruption-budget changed
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cart
      namespace: shop
    spec:
      selector:
        matchLabels:
          app.kubernetes.io/name: cart
      template:
        metadata:
          labels:
            app.kubernetes.io/name: cart
            example.com/interruptible: "true"
            team: checkout
            creator: system-serviceaccount-kube-system-replicaset-controller
          annotations:
            example.com/database: orders
            example.com/log-agent-tag: "3.2"
            example.com/log-agent-memory: 1Gi
            patchbay.k8s/applied: resources,sidecar,labels,tolerations,images
        spec:
          initContainers:
            - name: migrate
              image: ghcr.io/shop/migrate:2
              resources:
                requests:
                  cpu: 50m
                  memory: 256Mi
                limits:
                  memory: 256Mi
            - name: agent
              image: cache.example/hub/fluent/fluent-bit:3.1
              args:
                - no
                - "0755"
                - "a: b"
                - |-
                  two
                  lines
                - ""
              restartPolicy: Always
              resources:
                requests:
                  cpu: 50m
                  memory: 256Mi
                limits:
                  memory: 256Mi
          containers:
            - name: app
              image: cache.example/hub/library/nginx:1.27
              env:
                - name: NO_PROXY
                  value: localhost
              resources:
                requests:
                  cpu: 0.25
                limits:
                  memory: 300Mi
          tolerations:
            - key: node.kubernetes.io/not-ready
              operator: Exists
              effect: NoExecute
              tolerationSeconds: 60
saved with a byte order mark: allowed; object RApN8l; labels changed
saved with UTF-16: allowed; object RApN8l; labels changed
saved with CRLF: allowed; object RApN8l; labels changed
saved with CR: allowed; object RApN8l; labels changed
saved with no last line end: allowed; object pwk-qL; labels changed
saved with separators and empty documents: allowed; object RApN8l; labels changed
saved with JSON with tabs and escapes: allowed; object _LfaGy; labels changed
saved with JSON with a comment and a last comma: allowed; object _LfaGy; labels changed
saved with wide and flush indentation: allowed; object 6cwCY3; labels changed
saved with a closing brace under its key: allowed; object mR-Tla; labels changed
saved with braces that are not indented: allowed; object mR-Tla; labels changed
saved with brackets that are not indented: allowed; object zj0Tz9; labels changed
saved with quotes that are not indented: allowed; object l2GwLk; labels changed
saved with an expression over lines that are not indented: allowed; object JFzQZg; labels changed
saved with escapes: allowed; object 7TptI1; labels changed
saved with comments without a space: allowed; object 2O0F49; labels changed
saved with block and folded scalars: allowed; object FJGXgU; labels changed
saved with tags, dates and keys that are not strings: allowed; object njjrRh; labels changed
saved with anchors and merge keys: allowed; object d7_aJ8; first changed, second changed
saved with booleans, octals and empty values: allowed; object wEyFwh; privileged unchanged, sidecar changed
