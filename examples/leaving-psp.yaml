# The defaulting that PodSecurityPolicy did. Enforce with Pod Security Admission:
#   kubectl label namespace NAME pod-security.kubernetes.io/enforce=restricted
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  - mutator: privileged
    except: &infrastructure
      - namespaceSelector:
          matchLabels: { pod-security.kubernetes.io/enforce: privileged }
        reason: node agents need the host
  - mutator: pod-security
    except: *infrastructure
    options: { runAsUser: 10000, runAsGroup: 10000, fsGroup: 10000 }
