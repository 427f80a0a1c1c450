// NO_PROXY as Go's net/http documents it. test/e2e/kubeconfig.test.ts holds the proxies themselves against kubectl.
import { proxyFromEnvironment } from '../../../src/cluster/proxy.ts';

test.each([
  ['api.example.com', '', true],
  ['api.example.com.', '', true],
  ['api.example.com.', 'other.test, ', true],
  ['api.example.com', '*', false],
  ['api.example.com', 'other.test, Example.com', false],
  ['api.example.com', '.example.com', false],
  ['api.example.com', '*.example.com', false],
  ['example.com', '.example.com', true],
  ['notexample.com', 'example.com', true],
  ['api.example.com', 'example.com:443', false],
  ['api.example.com:6443', 'example.com:443', true],
  ['10.1.2.3', '10.0.0.0/8', false],
  ['11.1.2.3', '10.0.0.0/8,10.0.0.0/99,10.0.0.0/', true],
  ['10.1.2.3:6443', '10.1.2.3:6443', false],
  ['[fd00::1]', 'fd00::/8', false],
  ['[fd00::1]', 'fd00:0::1', false],
  ['[fd00::1]:6443', '[fd00::1]:6443', false],
  ['[fd00::1]', 'fd00::1:443', true],
  ['localhost:6443', '', false],
  ['127.0.0.2', '', false],
  ['[::1]', '', false],
])('%s with NO_PROXY=%s is proxied: %s', (host, NO_PROXY, isProxied) => {
  const proxy = proxyFromEnvironment(new URL(`https://${host}`), { HTTPS_PROXY: 'proxy:3128', NO_PROXY });
  expect(proxy).toBe(isProxied ? 'http://proxy:3128' : undefined);
});

test('HTTP_PROXY is not for an https server', () => {
  expect(proxyFromEnvironment(new URL('https://example.com'), { HTTP_PROXY: 'proxy:3128' })).toBeUndefined();
});
