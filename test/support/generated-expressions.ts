// Generated expressions, mostly well typed, over values near the edges of each type.
import fc from 'fast-check';
import { textLiteral } from './cel.ts';

const words = (text) => text.trim().split(/\s+/);
const forms = (text) => text.trim().split(/\s*;;\s*|\s*\n\s*/);

/** A text of a few pieces, as a literal. */
const soup = (pieces, most = 5) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: most }).map((parts) => textLiteral(parts.join('')));

/** A text with one choice for each place, as a literal. `_` is nothing. */
const shaped = (...places) =>
  fc
    .tuple(...places.map((place) => fc.constantFrom(...words(place))))
    .map((parts) => textLiteral(parts.map((part) => (part === '_' ? '' : part)).join('')));

const TEXTS = {
  TEXT: soup([...words('a a b ab A , é É ß 😀 \uffff 1 - . " \\'), ' ', '\n', '\u0085', '\ufeff']),
  NUMBERTEXT: fc.oneof(
    soup([...words('0 1 9 - + . e _ x 0x p inf NaN 9223372036854775807 f'), ' '], 4),
    shaped('_ _ - +', '0 1 007 1_0 0x1 9223372036854775808 _', '_ _ .5 .', '_ _ e3 e-7 e400 p2'),
  ),
  PATTERN: soup(
    words(
      String.raw`a a b . . * + ? *? | ^ $ \b \w \s \d (a|ab) (?i) (?m) (?s) [a-b] [^a] \pL é 😀 {2} {0,2} (b*)* [[:alpha:]] \z`,
    ),
  ),
  DURATIONTEXT: shaped('_ _ - +', '0 1 90 1.5 .25 2562047 0.0000000019', 'h m s ms us ns µs d _', '_ _ 30m 1ns 5'),
  TIMETEXT: shaped(
    '2024-02-29 2024-07-01 2023-12-31 1969-12-31 0001-01-01 9999-12-31 1850-03-04 2023-02-29',
    'T T T T T t',
    '00 09 23 23 9 24',
    ':00:00 :59:59 :30:15 :30:60',
    '_ _ .5 .123456789123 ,25',
    'Z Z Z +02:00 -09:30 +24:00 z _',
  ),
  ZONE: shaped('UTC Europe/Paris America/St_Johns Asia/Kathmandu +02:00 -00:30 5:45 Nowhere europe/paris _'),
  QUANTITYTEXT: shaped(
    '_ _ _ - +',
    '0 1 7 700 1536 0012 123456789012345678901 _',
    '_ _ .5 .001 .0000000001 .',
    '_ m n k M G E Ki Mi Gi Ti Ei e3 E-2 e40 K',
  ),
  IPTEXT: fc.oneof(
    shaped('0 10 127 169 224 255 256 010', '.0 .254 .255', '.0 .255', '.0 .1 .255 _'),
    shaped(
      '_ 0 fe80 ff02 FF12 2001:db8 1:0:0:2:0:0 1:2:3:4:5:6',
      ':: :: :',
      '_ 1 0:1 ffff:1.2.3.4 1.2.3.4 0abc 12345',
      '_ _ _ %eth0',
    ),
  ),
  CIDRTEXT: shaped(
    '10.0.0.0 10.0.0.1 0.0.0.0 127.255.0.0 :: 2001:db8::1 fe80:: ::ffff:1.2.3.4',
    '/0 /8 /8 /24 /32 /33 /64 /128 /08 _',
  ),
  URLTEXT: shaped(
    'https:// https:// HTTP:// _ / // a: :',
    '_ _ _ u@ u:p%41@ é@',
    'a.example a.example [::1] [fe80::1%25eth0] é %41 %c3%a9 a^b _',
    '_ _ :80 : :x',
    '_ / /a/b /a%2Fb /é /a|b%41 /%zz /(a)*',
    '_ _ ? ?a=1&a=2&b ?a=b+c%20&;x&%zz=1',
    '_ _ #f #%zz',
  ),
  VERSIONTEXT: shaped(
    '_ _ _ _ v',
    '0 1 1 10 01',
    '.0.0 .0.0 .2.3 .2.3 .02.00 .2 _',
    '_ _ _ -a -a.1 -a.b -1 -01 -a..b',
    '_ _ _ +x +',
  ),
  NAMETEXT: fc.oneof(
    soup([...words('a a 1 - . / _ A é example.com'), 'x'.repeat(62)]),
    shaped(
      '123e4567-e89b-12d3-a456-426614174000 123E4567e89b12d3a456426614174000 aGk= aGk a=== YQ== 2024-02-29 2023-02-29',
    ),
  ),
  FORMATNAME: shaped(`dns1123Label dns1123Subdomain dns1035Label qualifiedName dns1123LabelPrefix dns1123SubdomainPrefix
    dns1035LabelPrefix labelValue uuid byte date datetime`),
};

/** For each type: its simple forms, and then those that hold others, named by a word in capitals. */
const GRAMMAR = {
  INT: [
    '0 ;; 1 ;; 2 ;; 3 ;; -1 ;; 7 ;; 9223372036854775807 ;; -9223372036854775808 ;; int(object.spec.containers[0].ports[0].containerPort)',
    `(INT + INT) ;; (INT - INT) ;; (INT * INT) ;; (INT / INT) ;; (INT % INT) ;; -(INT) ;; (BOOL ? INT : INT)
    int(NUMBERTEXT) ;; int(DOUBLE) ;; int(UINT) ;; int(TIME) ;; int(ANY) ;; size(STRING) ;; size(BYTES) ;; size(ANY) ;; MAP.size()
    STRING.indexOf(STRING) ;; STRING.indexOf(STRING, INT) ;; STRING.lastIndexOf(STRING) ;; STRING.lastIndexOf(STRING, INT)
    INTS[INT] ;; INTS.sum() ;; INTS.min() ;; INTS.max() ;; INTS.indexOf(INT) ;; INTS.lastIndexOf(ANY) ;; MAP[STRING] ;; MAP.a
    OPTIONAL.orValue(INT) ;; OPTIONAL.value() ;; DURATION.getHours() ;; DURATION.getMinutes() ;; DURATION.getMilliseconds()
    TIME.getHours(ZONE) ;; TIME.getMinutes(ZONE) ;; TIME.getDayOfYear(ZONE) ;; TIME.getDayOfWeek() ;; TIME.getFullYear(ZONE)
    TIME.getDate() ;; TIME.getMonth() ;; TIME.getMilliseconds() ;; TIME.getSeconds(ZONE)
    sign(QUANTITY) ;; QUANTITY.asInteger() ;; QUANTITY.compareTo(QUANTITY) ;; VERSION.compareTo(VERSION) ;; VERSION.minor() ;; IP.family() ;; CIDR.prefixLength()`,
  ],
  UINT: [
    '0u ;; 1u ;; 2u ;; 18446744073709551615u',
    '(UINT + UINT) ;; (UINT - UINT) ;; (UINT % UINT) ;; uint(INT) ;; uint(DOUBLE) ;; uint(NUMBERTEXT)',
  ],
  DOUBLE: [
    "0.0 ;; 1.0 ;; -0.5 ;; 2.5 ;; 0.00001 ;; 1234.5675 ;; 2500000.0 ;; 1e19 ;; 9223372036854775807.0 ;; double('NaN') ;; double('-inf')",
    `(DOUBLE + DOUBLE) ;; (DOUBLE * DOUBLE) ;; (DOUBLE / DOUBLE) ;; -(DOUBLE) ;; double(INT) ;; double(NUMBERTEXT)
    QUANTITY.asApproximateFloat() ;; [DOUBLE, DOUBLE].max() ;; [DOUBLE, DOUBLE].sum()`,
  ],
  BOOL: [
    'true ;; false ;; has(object.spec.hostPID) ;; has(object.spec.containers[0].ports)',
    `(BOOL && BOOL) ;; (BOOL || BOOL) ;; (ANY || BOOL) ;; !(BOOL) ;; (ANY == ANY) ;; (ANY != ANY) ;; (ANY < ANY) ;; (ANY in ANY)
    (INT <= DOUBLE) ;; (UINT > INT) ;; (DOUBLE >= UINT) ;; (STRING < STRING) ;; (BYTES < BYTES) ;; (TIME < TIME) ;; (DURATION > DURATION)
    (INT in INTS) ;; (dyn([DOUBLE]) + [1]).all(x, x < 2) ;; (STRING in MAP) ;; (ANY in []) ;; (INTS == INTS) ;; (MAP == MAP) ;; (OPTIONAL == OPTIONAL) ;; has(ANY.a) ;; has(MAP.a)
    STRING.contains(STRING) ;; STRING.startsWith(STRING) ;; STRING.endsWith(STRING) ;; STRING.matches(PATTERN) ;; matches(STRING, PATTERN + '')
    INTS.all(x, 6 / x > INT) ;; INTS.exists(x, 6 / x > INT) ;; INTS.exists_one(x, x > INT) ;; INTS.existsOne(i, x, i == x) ;; MAP.all(k, v, v > INT)
    INTS.isSorted() ;; STRINGS.isSorted() ;; sets.contains(INTS, INTS) ;; sets.intersects(INTS, INTS) ;; sets.equivalent(INTS, INTS)
    optional.ofNonZeroValue(ANY).hasValue() ;; bool(STRING) ;; (type(ANY) == type(ANY))
    isQuantity(QUANTITYTEXT) ;; QUANTITY.isInteger() ;; QUANTITY.isLessThan(QUANTITY) ;; (QUANTITY == QUANTITY) ;; isURL(URLTEXT) ;; (URL == URL)
    isIP(IPTEXT) ;; ip.isCanonical(IPTEXT) ;; IP.isLoopback() ;; IP.isGlobalUnicast() ;; IP.isLinkLocalUnicast() ;; IP.isLinkLocalMulticast()
    IP.isUnspecified() ;; isCIDR(CIDRTEXT) ;; CIDR.containsIP(IPTEXT) ;; CIDR.containsIP(IP) ;; CIDR.containsCIDR(CIDRTEXT)
    isSemver(VERSIONTEXT) ;; isSemver(VERSIONTEXT, true) ;; VERSION.isLessThan(VERSION) ;; (VERSION == VERSION)`,
  ],
  STRING: [
    "TEXT ;; TEXT ;; TEXT ;; 'a' ;; '' ;; object.metadata.annotations.emoji",
    `(STRING + STRING) ;; STRING.charAt(INT) ;; STRING.substring(INT) ;; STRING.substring(INT, INT) ;; STRING.trim() ;; STRING.lowerAscii()
    STRING.upperAscii() ;; STRING.replace(STRING, STRING) ;; STRING.replace(STRING, STRING, INT) ;; STRINGS.join() ;; STRINGS.join(STRING)
    STRING.find(PATTERN) ;; strings.quote(STRING) ;; string(INT) ;; string(DOUBLE) ;; string(BYTES) ;; string(TIME) ;; string(DURATION)
    '%s'.format([ANY]) ;; '%s'.format([[ANY, ANY]]) ;; '%d%%%x'.format([ANY, ANY]) ;; '%b %o %X'.format([INT, UINT, STRING])
    '%f %.2f %.0f'.format([DOUBLE, DOUBLE, DOUBLE]) ;; '%e %.16e'.format([DOUBLE, DOUBLE])
    string(IP) ;; string(CIDR) ;; URL.getScheme() ;; URL.getHost() ;; URL.getHostname() ;; URL.getPort() ;; URL.getEscapedPath()`,
  ],
  BYTES: [String.raw`b'' ;; b'a' ;; b'\xff' ;; b'é'`, 'bytes(STRING) ;; (BYTES + BYTES)'],
  INTS: [
    '[1, 2, 3] ;; [0] ;; [3, 0, 3] ;; [INT, INT]',
    `(INTS + INTS) ;; INTS.map(x, x * INT) ;; INTS.filter(x, x > INT) ;; INTS.map(x, x != 0, 6 / x) ;; INTS.transformList(i, x, i + x)
    [?OPTIONAL, INT] ;; optional.unwrap([OPTIONAL, OPTIONAL])`,
  ],
  STRINGS: [
    '[TEXT, TEXT] ;; request.userInfo.groups',
    `STRING.split(STRING) ;; STRING.split(STRING, INT) ;; STRING.findAll(PATTERN) ;; STRING.findAll(PATTERN, INT)
    format.named(FORMATNAME).value().validate(NAMETEXT).orValue([]) ;; format.datetime().validate(TIMETEXT).orValue([])
    format.uri().validate(URLTEXT).orValue([])`,
  ],
  MAP: [
    "{'a': 1} ;; {'a': 2, 'b': 0} ;; {TEXT: INT}",
    "{?'a': OPTIONAL} ;; MAP.transformMap(k, v, v > INT, v + 1) ;; INTS.transformMapEntry(i, x, {string(x): i})",
  ],
  OPTIONAL: [
    'optional.of(1) ;; optional.ofNonZeroValue(0)',
    `MAP.?a ;; MAP[?STRING] ;; INTS[?INT] ;; INTS.first() ;; INTS.last() ;; OPTIONAL.or(OPTIONAL) ;; OPTIONAL.optMap(x, x + INT)
    OPTIONAL.optFlatMap(x, INTS[?x]) ;; {'b': MAP}.?b.a`,
  ],
  DURATION: [
    'duration(DURATIONTEXT)',
    '(DURATION + DURATION) ;; (DURATION - DURATION) ;; (TIME - TIME) ;; [DURATION, DURATION].sum()',
  ],
  TIME: ['timestamp(TIMETEXT) ;; timestamp(1700000000)', '(TIME + DURATION) ;; (TIME - DURATION) ;; timestamp(INT)'],
  QUANTITY: ['quantity(QUANTITYTEXT)', 'QUANTITY.add(QUANTITY) ;; QUANTITY.sub(QUANTITY) ;; QUANTITY.add(INT)'],
  IP: ['ip(IPTEXT)', 'CIDR.ip()'],
  CIDR: ['cidr(CIDRTEXT)', 'CIDR.masked()'],
  URL: ['url(URLTEXT)'],
  VERSION: ['semver(VERSIONTEXT) ;; semver(VERSIONTEXT, true)'],
  ANY: [
    `dyn(null) ;; dyn(INT) ;; dyn(INT) ;; dyn(UINT) ;; dyn(DOUBLE) ;; dyn(STRING) ;; dyn(BOOL) ;; dyn(BYTES) ;; dyn(INTS) ;; dyn(MAP)
    dyn(DURATION) ;; dyn(TIME) ;; dyn({1: 'a', 2: 'b'}) ;; dyn({1u: 'a'}) ;; dyn(QUANTITY)`,
    '(ANY + ANY) ;; (ANY - ANY) ;; ANY[ANY] ;; dyn(ANY[?ANY]) ;; dyn(ANY.?a) ;; dyn(URL.getQuery()) ;; dyn([ANY, ANY].max())',
  ],
};

const PLACE = new RegExp(`\\b(${Object.keys({ ...GRAMMAR, ...TEXTS }).join('|')})\\b`);
const arbitraries = new Map();

function filled(form, depth) {
  const parts = form.split(PLACE).map((part, index) => (index % 2 === 0 ? fc.constant(part) : ofType(part, depth)));
  return fc.tuple(...parts).map((texts) => texts.join(''));
}

function ofType(type, depth) {
  if (TEXTS[type]) return TEXTS[type];
  const key = `${type} ${depth}`;
  if (!arbitraries.has(key)) {
    const [simple, composed] = GRAMMAR[type].map(forms);
    const choices = [simple.map((form) => filled(form, 0))];
    if (depth > 0 && composed) choices.push(composed.map((form) => filled(form, depth - 1)));
    arbitraries.set(key, fc.oneof(...choices.map((each) => fc.oneof(...each))));
  }
  return arbitraries.get(key);
}

/** Each composed form is as likely as any other to be the outermost. */
export const expressions = fc.noBias(
  fc.oneof(
    ...Object.values(GRAMMAR)
      .flatMap(([, composed]) => (composed ? forms(composed) : []))
      .flatMap((form) => [filled(form, 0), filled(form, 1)]),
  ),
);
