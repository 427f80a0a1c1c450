// The built-in admission plugins of Kubernetes 1.34. A test holds docs/admission-plugins.md to this table, and the
// table to the API server's own list.
import { own } from '../kube/json.ts';
import { quote, suggest } from '../kube/text.ts';

interface Plugin {
  /** The mutator that can do its job. Without one, it stays in the API server. */
  readonly mutator?: string;
  /** How the mutator does that, or why none can. */
  readonly fact: string;
}

const SIGNERS = "it asks the authorizer about the requester's rights to a signer, on a cluster-scoped object";
const OWN_POLICIES = "it runs the cluster's own policy objects, beside any webhook";

export const PLUGINS: Readonly<Record<string, Plugin>> = {
  AlwaysAdmit: { fact: 'it is deprecated and does nothing' },
  AlwaysDeny: { fact: 'it is deprecated, and refuses every request in every namespace' },
  AlwaysPullImages: {
    mutator: 'patch',
    fact: 'override `imagePullPolicy` for the containers named `"*"`, with `ephemeral` among the `containerTypes` for debug containers',
  },
  CertificateApproval: { fact: SIGNERS },
  CertificateSigning: { fact: SIGNERS },
  CertificateSubjectRestriction: { fact: 'it guards certificate requests, which no namespace label can opt in' },
  ClusterTrustBundleAttest: { fact: SIGNERS },
  DefaultIngressClass: {
    mutator: 'patch',
    fact: 'default `spec.ingressClassName` of `ingresses.networking.k8s.io`, in a cluster that has no default IngressClass',
  },
  DefaultStorageClass: {
    mutator: 'storage-class',
    fact: '`default`, or a class for each namespace with `byNamespace`',
  },
  DefaultTolerationSeconds: { mutator: 'tolerations', fact: '`notReadySeconds` and `unreachableSeconds`' },
  DenyServiceExternalIPs: { fact: 'it protects the whole cluster only if no namespace is left out' },
  EventRateLimit: {
    fact: 'it counts requests to shield the API server from a flood, while a webhook keeps no count and would add a call for every event',
  },
  ExtendedResourceToleration: {
    mutator: 'tolerations',
    fact: 'one step for each extended resource, with `add` and a `when` that looks for the resource',
  },
  ImagePolicyWebhook: { fact: 'it asks an outside service about each image, and a step does no I/O' },
  LimitPodHardAntiAffinityTopology: { fact: 'no built-in step knows this rule, though `require` can state it' },
  LimitRanger: {
    mutator: 'resources',
    fact: 'defaults and bounds for containers; bounds for whole pods and for claims stay in a LimitRange',
  },
  MutatingAdmissionPolicy: { fact: OWN_POLICIES },
  MutatingAdmissionWebhook: { fact: 'it is what calls Patchbay' },
  NamespaceAutoProvision: { fact: 'it creates namespaces, and a step has no side effects' },
  NamespaceExists: { fact: 'a namespace that does not exist cannot opt in' },
  NamespaceLifecycle: { fact: 'it keeps objects out of missing and terminating namespaces, before any webhook runs' },
  NodeRestriction: { fact: 'it confines kubelets in every namespace, and on their Node objects' },
  OwnerReferencesPermissionEnforcement: { fact: "it asks the authorizer about the requester's rights to each owner" },
  PersistentVolumeClaimResize: { fact: "it reads the claim's StorageClass to see whether it may grow" },
  PodNodeSelector: {
    mutator: 'node-selector',
    fact: '`default`, the namespace annotation, and the whitelists as `allowedByNamespace`',
  },
  PodSecurity: {
    fact: 'it enforces the Pod Security Standards on the final pod, which a `pod-security` step only helps pods to meet',
  },
  PodTolerationRestriction: { mutator: 'tolerations', fact: '`add`, `allowed` and both namespace annotations' },
  PodTopologyLabels: { fact: "it copies labels from the pod's Node when the pod is bound" },
  Priority: { fact: 'it looks up the PriorityClass, whose name a `patch` step can set' },
  ResourceQuota: { fact: 'it keeps running totals, and judges last, after every webhook' },
  RuntimeClass: { fact: 'it looks up the RuntimeClass, whose name a `patch` step can set' },
  ServiceAccount: { fact: 'it looks up the ServiceAccount and mounts its token, in injected containers too' },
  StorageObjectInUseProtection: { fact: "it adds the finalizers that Kubernetes' own controllers rely on" },
  TaintNodesByCondition: { fact: 'it taints new Nodes, which no namespace label can opt in' },
  ValidatingAdmissionPolicy: { fact: OWN_POLICIES },
  ValidatingAdmissionWebhook: { fact: "it is what calls Patchbay's validating phase" },
};

/** What to tell the user about a plugin that `import` writes no step for. */
export function whyNotImported(name: string): string {
  const plugin = own(PLUGINS, name);
  if (plugin?.mutator) return `${name} was not imported. A \`${plugin.mutator}\` step can do its job: ${plugin.fact}.`;
  if (plugin) return `${name} stays in the API server: ${plugin.fact}.`;
  if (name === 'PodSecurityPolicy') {
    return 'PodSecurityPolicy left Kubernetes in 1.25. A `pod-security` step does its defaulting, and PodSecurity its checks.';
  }
  const hint = suggest(name, Object.keys(PLUGINS));
  return `${quote(name)} was not imported: Kubernetes 1.34 has no such plugin${hint.endsWith('?') ? `; ${hint}` : '.'}`;
}
