// Every function and type name that an expression may use.
import type { Overload } from '../overload.ts';
import { addresses } from './addresses.ts';
import { conversions } from './conversions.ts';
import { encodings } from './encodings.ts';
import { format } from './format.ts';
import { images } from './images.ts';
import { listExtensions } from './list-extensions.ts';
import { lists } from './lists.ts';
import { math } from './math.ts';
import { namedFormats } from './named-formats.ts';
import { operators } from './operators.ts';
import { optionals } from './optionals.ts';
import { patterns } from './patterns.ts';
import { policyFunctions } from './policies.ts';
import { quantities } from './quantities.ts';
import { semver } from './semver.ts';
import { strings } from './strings.ts';
import { times } from './time.ts';
import { urls } from './urls.ts';

const standard = [operators, conversions, times, optionals, strings, format, patterns];
const kubernetes = [lists, listExtensions, quantities, urls, addresses, semver, namedFormats];
const forPolicies = [policyFunctions, images, math].flat().map((overload) => ({ ...overload, isForPolicies: true }));

const byName = new Map<string, Overload[]>();
for (const overload of [...standard, ...kubernetes, encodings, forPolicies].flat())
  byName.set(overload.name, [...(byName.get(overload.name) ?? []), overload]);

export const FUNCTIONS: ReadonlyMap<string, readonly Overload[]> = byName;

export const TYPE_NAMES: ReadonlySet<string> = new Set([
  ...['bool', 'bytes', 'double', 'int', 'list', 'map', 'null_type', 'optional_type', 'string', 'type', 'uint'],
  ...['google.protobuf.Duration', 'google.protobuf.Timestamp', 'net.CIDR', 'net.IP'],
]);
