// What the API server demands of a volume, beyond the types of its fields.
import type {
  V1ClusterTrustBundleProjection,
  V1PodCertificateProjection,
  V1Volume,
  V1VolumeProjection,
} from '@kubernetes/client-node';
import * as z from 'zod';
import { crossFieldCheck, mustHold } from '../../src/kube/cross-field-checks.ts';
import { isDnsSubdomain } from '../../src/kube/names.ts';
import { parseQuantity } from '../../src/kube/quantity.ts';
import {
  annotationMap,
  dnsLabel,
  dnsSubdomain,
  labelMap,
  labelSelector,
  quantity,
  textThatIs,
} from '../../src/kube/schemas.ts';
import { quote } from '../../src/kube/text.ts';
import {
  dataKey,
  fieldRef,
  imageReference,
  relativePath,
  resourceFieldRef,
  struct,
  unchecked,
} from './field-schemas.ts';

const mode = z.int().min(0).max(0o777, 'is not a file mode; write it in octal with a leading zero, like 0644');
const path = relativePath.regex(/^(?!$|\.\.)/, 'must be a file name that does not start with ".."');
const items = z.array(struct('KeyToPath', { key: dataKey, path }, { mode }));

const podField = {
  fieldRef: fieldRef('metadata.labels', 'metadata.annotations'),
  resourceFieldRef: resourceFieldRef.check(
    mustHold((field) => field.containerName, 'needs a containerName in a volume'),
  ),
  mode,
};
const podFields = z.array(struct('DownwardAPIVolumeFile', { path }, podField));
const expirationSeconds = z
  .int()
  .min(600)
  .max(2 ** 32);

const signerName = textThatIs('a signer, such as example.com/name', (name) => {
  const parts = name.split('/');
  return parts.length === 2 && parts.every(isDnsSubdomain) && !!parts[0]?.includes('.');
});
const podCertificate = struct<V1PodCertificateProjection>(
  'PodCertificateProjection',
  { signerName, keyType: z.enum(['RSA3072', 'RSA4096', 'ECDSAP256', 'ECDSAP384', 'ECDSAP521', 'ED25519']) },
  {
    credentialBundlePath: path,
    keyPath: path,
    certificateChainPath: path,
    maxExpirationSeconds: z
      .int()
      .min(3600)
      .max(91 * 24 * 3600),
  },
).check(
  mustHold((source) => filesOf(source).length > 0, 'needs a credentialBundlePath, a keyPath or a certificateChainPath'),
);

function filesOf(source: V1PodCertificateProjection | undefined): { path: string }[] {
  return [source?.credentialBundlePath, source?.keyPath, source?.certificateChainPath].flatMap((path) =>
    path ? { path } : [],
  );
}

/** A bundle that belongs to a signer is named after it, with ":" for "/". */
const bundleName = textThatIs('the name of a ClusterTrustBundle', (name) => name.split(':').every(isDnsSubdomain));
const clusterTrustBundle = struct<V1ClusterTrustBundleProjection>(
  'ClusterTrustBundleProjection',
  { path },
  { name: bundleName, signerName, labelSelector },
).check(
  mustHold((source) => !source.name !== !source.signerName, 'needs either a name or a signerName'),
  mustHold((source) => !source.name || !source.labelSelector, 'takes a labelSelector only with a signerName'),
);

const projections = {
  podCertificate,
  configMap: struct('ConfigMapProjection', { name: dnsSubdomain }, { items }),
  secret: struct('SecretProjection', { name: dnsSubdomain }, { items }),
  downwardAPI: struct('DownwardAPIProjection', {}, { items: podFields }),
  serviceAccountToken: struct('ServiceAccountTokenProjection', { path }, { expirationSeconds }),
  clusterTrustBundle,
};

const projected = z.array(struct<V1VolumeProjection>('VolumeProjection', {}, projections)).check(
  crossFieldCheck((entries, report) => {
    const paths = entries
      .flatMap((entry) => [
        entry.configMap?.items,
        entry.secret?.items,
        entry.downwardAPI?.items,
        entry.clusterTrustBundle,
        filesOf(entry.podCertificate),
      ])
      .flatMap((files) => [files ?? []].flat().map((file) => file.path));
    const twice = paths.find((name, index) => paths.indexOf(name) < index);
    if (twice !== undefined) report([], `has two files at ${quote(twice)}`);
  }),
);

const nameOrNone = textThatIs(
  'a valid name: use lower-case letters, digits, "-" or "."',
  (name) => name === '' || isDnsSubdomain(name),
);

function dataSource(type: string): z.ZodType {
  return struct(type, {}, { apiGroup: nameOrNone }).check(
    mustHold(
      ({ kind, apiGroup }) => apiGroup || kind === 'PersistentVolumeClaim',
      'needs an apiGroup, unless its kind is PersistentVolumeClaim',
    ),
  );
}

const size = quantity.refine((amount) => parseQuantity(amount) !== 0n, 'must be above 0');
const storage = z.strictObject({ storage: size, unchecked });

const claimSpec = struct(
  'PersistentVolumeClaimSpec',
  {
    accessModes: z
      .array(z.enum(['ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod']))
      .min(1)
      .refine((modes) => modes.length < 2 || !modes.includes('ReadWriteOncePod'), 'ReadWriteOncePod must stand alone'),
    resources: struct('VolumeResourceRequirements', { requests: storage }, { limits: storage }),
  },
  {
    storageClassName: nameOrNone,
    volumeAttributesClassName: nameOrNone,
    selector: labelSelector,
    dataSource: dataSource('TypedLocalObjectReference'),
    dataSourceRef: dataSource('TypedObjectReference'),
  },
);

/** A claim's template may have no other metadata. */
const metadata = z.strictObject({ labels: labelMap, annotations: annotationMap, unchecked }).partial();
const volumeClaimTemplate = struct('PersistentVolumeClaimTemplate', { spec: claimSpec }, { metadata });

const medium = textThatIs('a medium: use Memory or HugePages', (name) => /^(|Memory|HugePages(-.+)?)$/.test(name));
const nodePublishSecretRef = struct('LocalObjectReference', { name: dnsSubdomain });
const hostPath = textThatIs('a path without ".."', (name) => name !== '' && !name.split('/').includes('..'));

const sources = {
  emptyDir: struct('EmptyDirVolumeSource', {}, { medium }),
  configMap: struct('ConfigMapVolumeSource', { name: dnsSubdomain }, { items, defaultMode: mode }),
  secret: struct('SecretVolumeSource', { secretName: dnsSubdomain }, { items, defaultMode: mode }),
  downwardAPI: struct('DownwardAPIVolumeSource', {}, { items: podFields, defaultMode: mode }),
  projected: struct('ProjectedVolumeSource', { sources: projected }, { defaultMode: mode }),
  persistentVolumeClaim: struct('PersistentVolumeClaimVolumeSource', { claimName: dnsSubdomain }),
  ephemeral: struct('EphemeralVolumeSource', { volumeClaimTemplate }),
  csi: struct('CSIVolumeSource', { driver: dnsSubdomain.max(63) }, { nodePublishSecretRef }),
  image: struct('ImageVolumeSource', { reference: imageReference }),
  hostPath: struct('HostPathVolumeSource', { path: hostPath }),
  nfs: struct('NFSVolumeSource', { path: textThatIs('an absolute path', (name) => name.startsWith('/')) }),
};

export const volumeSchema = struct<V1Volume>('Volume', { name: dnsLabel }, sources);
