// Each rule of the API server that ties a field which a mutator writes to one which the client wrote.
import { versionRequirementsIn } from '../../src/kube/model/availability.ts';
import { structType } from '../../src/kube/model/types.ts';
import {
  describeWithCluster,
  ENFORCE,
  EVERY_FEATURE,
  serverIsAtLeast,
  startControlPlane,
} from '../support/control-plane.ts';
import { APPARMOR, pathsNotServed, SECCOMP } from '../support/generated-pods.ts';
import { claim, pathOf } from '../support/objects.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const app = (fields) => ({ containers: [{ name: 'app', image: IMAGE, ...fields }] });
const labels = (options) => ({ mutator: 'labels', options });
const annotating = (key, value, options) => labels({ annotations: { [key]: value }, ...options });
const agent = (fields, options) => ({
  mutator: 'sidecar',
  options: { containers: [{ name: 'agent', image: IMAGE, ...fields }], ...options },
});

const TEAM = { labels: { team: 'shop' } };
const DEFAULT = { type: 'RuntimeDefault' };
const term = (labelSelector, matchLabelKeys = ['team']) => ({ topologyKey: 'zone', labelSelector, matchLabelKeys });
const apart = (one) =>
  pod({ affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [one] } } });
const near = (podAffinityTerm) =>
  pod({
    affinity: { podAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm }] } },
  });
const spread = (one) =>
  pod({ topologySpreadConstraints: [{ ...one, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }] });
const BY_TEAM = { matchLabels: { team: 'shop' } };
const annotated = (key, value) => pod({}, { annotations: { [key]: value } });

const FROM_FILE = [{ name: 'A', valueFrom: { fileKeyRef: { volumeName: 'data', path: 'env', key: 'A' } } }];
const RESTARTING = [{ resourceName: 'memory', restartPolicy: 'RestartContainer' }];
const EMPTY = { name: 'data', emptyDir: {} };
const SECRET = { name: 'data', secret: { secretName: 'data' } };
const EPHEMERAL = { name: 'data', ephemeral: { volumeClaimTemplate: { spec: claim().spec } } };
const CLAIMED = { name: 'disk', persistentVolumeClaim: { claimName: 'app-data' } };
const INGRESS = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name: 'web' },
  spec: { ingressClassName: 'theirs', defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
};

/** A pod with an AppArmor profile, whose annotations have a few bytes to spare once they repeat it. */
const ALL_BUT_FULL = pod(
  { securityContext: { appArmorProfile: DEFAULT } },
  { annotations: { big: 'x'.repeat(256 * 1024 - `big${APPARMOR}appruntime/default`.length - 10) } },
);
const REPEATS_APPARMOR = serverIsAtLeast('1.30') && !serverIsAtLeast('1.34');

const warns = (text) => ({ status: 201, said: expect.stringMatching(text) });
const denies = (text) => ({ status: 403, said: expect.stringMatching(text) });
const gives = (body) => ({ status: 201, said: '', body });
const hasAgent = (fields) => gives({ spec: { initContainers: [{ name: 'agent', ...fields }] } });

/** A sidecar step's containers and volumes are named as a pod's are. */
const isServed = ([, [{ options }, { spec }]]) =>
  [options, spec].every(
    (part) => pathsNotServed(versionRequirementsIn(part, structType('PodSpec'), []), true).length === 0,
  );

/** Patchbay goes by a version's default gates, and before 1.34 those merge only some `matchLabelKeys`, or none. */
const isMerged = ([, [, object]]) => serverIsAtLeast('1.34') || !JSON.stringify(object).includes('matchLabelKeys');

const CREATIONS = Object.entries({
  'a label in matchLabelKeys and matchLabels': [labels(TEAM), apart(term(BY_TEAM)), warns(/team cannot be set/)],
  'a label in matchLabelKeys and matchExpressions': [
    labels(TEAM),
    near(term({ matchExpressions: [{ key: 'team', operator: 'Exists' }] })),
    warns(/team cannot be set/),
  ],
  'a label twice in matchLabelKeys': [labels(TEAM), spread(term({}, ['team', 'team'])), warns(/team cannot be set/)],
  'such a label, with overwrite': [labels({ ...TEAM, overwrite: true }), apart(term(BY_TEAM)), denies(/only once/)],
  "a patch's resizePolicy in a pod that never restarts": [
    { mutator: 'patch', options: { defaults: { spec: app({ image: undefined, resizePolicy: RESTARTING }) } } },
    pod({ restartPolicy: 'Never', ...app({ resizePolicy: [{ resourceName: 'cpu', restartPolicy: 'NotRequired' }] }) }),
    gives({ spec: app({ resizePolicy: [{ resourceName: 'cpu' }] }) }),
  ],
  'a label in matchLabelKeys alone': [labels(TEAM), apart(term({})), gives({ metadata: TEAM })],

  "a seccomp annotation against a container's field": [
    annotating(`${SECCOMP}app`, 'unconfined'),
    pod(app({ securityContext: { seccompProfile: DEFAULT } })),
    warns(/contradicts securityContext.seccompProfile/),
  ],
  "a seccomp annotation against the pod's field": [
    annotating('seccomp.security.alpha.kubernetes.io/pod', 'localhost/strict'),
    pod({ securityContext: { seccompProfile: { type: 'Localhost', localhostProfile: 'other' } } }),
    warns(/contradicts securityContext.seccompProfile/),
  ],
  'a seccomp annotation outside its folder': [
    annotating(`${SECCOMP}app`, 'localhost/../a'),
    pod(),
    warns(/no seccomp/),
  ],
  'an AppArmor annotation without its container': [
    annotating(`${APPARMOR}other`, 'runtime/default'),
    pod(),
    warns(/no such container/),
  ],
  "an AppArmor annotation against a container's field": [
    annotating(`${APPARMOR}app`, 'unconfined'),
    pod(app({ securityContext: { appArmorProfile: DEFAULT } })),
    warns(/contradicts securityContext.appArmorProfile/),
  ],
  "an empty AppArmor annotation against the pod's field": [
    annotating(`${APPARMOR}app`, ''),
    pod({ securityContext: { appArmorProfile: DEFAULT } }),
    warns(/contradicts securityContext.appArmorProfile/),
  ],
  "an AppArmor annotation that overrides the pod's field": [
    annotating(`${APPARMOR}app`, 'unconfined'),
    pod({ securityContext: { appArmorProfile: DEFAULT } }),
    gives({ spec: app({ securityContext: { appArmorProfile: { type: 'Unconfined' } } }) }),
  ],
  'an annotation in the room that AppArmor annotations need': [
    annotating('example.com/note', 'text'),
    ALL_BUT_FULL,
    REPEATS_APPARMOR ? warns(/256 KiB/) : gives({ metadata: { annotations: { 'example.com/note': 'text' } } }),
  ],
  'the record of a step, in that room': [labels(TEAM), ALL_BUT_FULL, gives({ metadata: TEAM })],
  "a sidecar's AppArmor annotation, without room": [
    agent(),
    ALL_BUT_FULL,
    REPEATS_APPARMOR ? warns(/no room/) : hasAgent(),
  ],
  'a computed deletion cost': [
    annotating('controller.kubernetes.io/pod-deletion-cost', '${{ object.metadata.name }}'),
    pod(),
    warns(/no 32-bit integer/),
  ],
  'the mirror annotation': [annotating('kubernetes.io/config.mirror', 'a'), pod(), warns(/only a kubelet/)],
  'the old annotation for tolerations': [
    annotating('scheduler.alpha.kubernetes.io/tolerations', '[{"value": "a"}]'),
    pod(),
    warns(/use a tolerations step/),
  ],
  "an Ingress's class annotation against its field": [
    annotating('kubernetes.io/ingress.class', 'ours', { apiResources: ['ingresses.networking.k8s.io'] }),
    INGRESS,
    warns(/contradicts spec.ingressClassName/),
  ],

  "a sidecar's seccomp profile against an annotation": [
    agent({ securityContext: { seccompProfile: DEFAULT } }),
    annotated(`${SECCOMP}agent`, 'unconfined'),
    warns(/nothing was added: the annotation container.seccomp.*agent contradicts/),
  ],
  'the same, where it is required': [
    agent({ securityContext: { seccompProfile: DEFAULT } }, { required: true }),
    annotated(`${SECCOMP}agent`, 'unconfined'),
    denies(/required here, but the annotation container.seccomp/),
  ],
  "a sidecar's seccomp profile beside its old name": [
    agent({ securityContext: { seccompProfile: DEFAULT } }),
    annotated(`${SECCOMP}agent`, 'docker/default'),
    hasAgent({ securityContext: { seccompProfile: DEFAULT } }),
  ],
  'a resource claim that the pod lacks': [
    agent({ resources: { claims: [{ name: 'gpu' }] } }),
    pod(),
    warns(/spec.resourceClaims lacks/),
  ],
  'a resource claim that the pod has': [
    agent({ resources: { claims: [{ name: 'gpu' }] } }),
    pod({ resourceClaims: [{ name: 'gpu', resourceClaimName: 'gpu' }] }),
    hasAgent({ resources: { claims: [{ name: 'gpu' }] } }),
  ],
  'a hostPort twice': [
    agent({ ports: [80, 81].map((containerPort) => ({ containerPort, hostPort: 80 })) }),
    pod(),
    warns(/hostPort 80 twice/),
  ],
  hostProcess: [agent({ securityContext: { windowsOptions: { hostProcess: true } } }), pod(), warns(/hostProcess/)],
  'Windows options in a Linux pod': [
    agent({ securityContext: { runAsUser: 1, windowsOptions: { runAsUserName: 'agent' } } }),
    pod({ os: { name: 'linux' } }),
    hasAgent({ securityContext: { runAsUser: 1 } }),
  ],
  'a stop signal without spec.os': [agent({ lifecycle: { stopSignal: 'SIGINT' } }), pod(), hasAgent()],
  'a stop signal with spec.os': [
    agent({ lifecycle: { stopSignal: 'SIGINT' } }),
    pod({ os: { name: 'linux' } }),
    hasAgent({ lifecycle: { stopSignal: 'SIGINT' } }),
  ],
  'a variable from a volume that the pod lacks': [agent({ env: FROM_FILE }), pod(), warns(/needs an emptyDir/)],
  "a variable from the pod's own emptyDir": [
    agent({ env: FROM_FILE }),
    pod({ volumes: [EMPTY] }),
    hasAgent({ env: FROM_FILE }),
  ],
  'a variable from a volume whose name a secret has': [
    agent({ env: FROM_FILE }, { volumes: [EMPTY], onVolumeConflict: 'reuse' }),
    pod({ volumes: [SECRET] }),
    hasAgent({ env: [{ valueFrom: { fileKeyRef: { volumeName: 'data-patchbay' } } }] }),
  ],
  'an ephemeral volume whose claim the pod names': [
    agent({}, { volumes: [EPHEMERAL] }),
    pod({ volumes: [CLAIMED] }),
    warns(/the claim of volume "disk"/),
  ],
  "a claim that the pod's ephemeral volume will get": [
    agent({}, { volumes: [CLAIMED] }),
    pod({ volumes: [EPHEMERAL] }),
    warns(/the claim of volume "disk"/),
  ],
  "a device that a stand-in has pointed at the pod's emptyDir": [
    agent(
      { volumeDevices: [{ name: 'disk', devicePath: '/dev/disk' }] },
      {
        initContainers: [{ name: 'app', image: IMAGE, volumeMounts: [{ name: 'disk', mountPath: '/disk' }] }],
        volumes: [CLAIMED],
      },
    ),
    pod({ ...app({ volumeMounts: [{ name: 'data', mountPath: '/disk' }] }), volumes: [EMPTY] }),
    warns(/cannot have the pod's volume "data" as a device/),
  ],
});

const ON_UPDATE = { operations: ['UPDATE'], apiResources: ['pods', 'persistentvolumeclaims'] };

const UPDATES = Object.entries({
  'an AppArmor annotation': [annotating(`${APPARMOR}app`, 'runtime/default', ON_UPDATE), pod(), /recreate the pod/],
  "a claim's class annotation": [
    annotating('volume.beta.kubernetes.io/storage-class', 'fast', ON_UPDATE),
    claim('data'),
    /recreate the claim/,
  ],
});

describeWithCluster('fields that depend on each other', () => {
  // A replica whose config is too new for the cluster does not get ready.
  const cases = [...CREATIONS.filter(isServed), ...UPDATES];
  const nameOf = (title) => `case-${cases.findIndex(([other]) => other === title)}`;
  let cluster;
  let webhook;
  let plain;

  const namespaceOf = (title) => cluster.namespace({ name: nameOf(title), labels: ENFORCE });
  const ours = (warnings) => warnings.filter((warning) => warning.includes('case-')).join('\n');

  beforeAll(async () => {
    cluster = await startControlPlane(EVERY_FEATURE);
    plain = await cluster.namespace();
    webhook = await installWebhook(
      cluster,
      cases.map(([title, [step]]) => ({ ...step, name: nameOf(title), match: { namespaces: [nameOf(title)] } })),
    );
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  test.each(CREATIONS.filter(isServed).filter(isMerged))('%s', async (title, [, object, expected]) => {
    expect((await cluster.dryRun(object, plain)).status).toBe(201);
    const { status, body, warnings } = await cluster.dryRun(object, await namespaceOf(title));
    expect({ status, said: body.message ?? ours(warnings), body }).toMatchObject(expected);
  });

  test.each(UPDATES)('%s, on update', async (title, [, object, warning]) => {
    const stored = await cluster.create(object, await namespaceOf(title));
    const { status, warnings } = await cluster.request('PATCH', pathOf(stored), { metadata: TEAM });
    expect([status, ours(warnings)]).toEqual([200, expect.stringMatching(warning)]);
  });
});
