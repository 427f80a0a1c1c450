# Drains finish, and a quorum survives them.
apiVersion: patchbay.k8s/v1
kind: Config
steps:
  # A crash-looping pod does not block a drain. A budget labelled example.com/quorum keeps Kubernetes' stricter
  # default, since a member that is not ready may still be catching up.
  - mutator: disruption-budget
    except:
      - objectSelector:
          matchExpressions: [{ key: example.com/quorum, operator: Exists }]
  # A leader can hold off its eviction while it hands over, with patchbay.k8s/hold-eviction-until.
  - mutator: eviction-hold
    options: { maxDuration: 15m }
  # Nobody deletes a quorum's budget to hurry a drain along, save the on-call group.
  - mutator: protect
    match:
      objectSelector:
        matchExpressions: [{ key: example.com/quorum, operator: Exists }]
    except:
      - groups: [on-call]
    options:
      apiResources: [poddisruptionbudgets.policy]
      fields: [/metadata/labels/example.com~1quorum]
