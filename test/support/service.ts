// Talking to a running `patchbay serve` as the API server would, or as a bad client would.
import { once } from 'node:events';
import { connect } from 'node:tls';
import { eventually } from './processes.ts';
import { IMAGE, pod, requestFor } from './requests.ts';

export function reviewOf(object, overrides = {}) {
  return { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request: requestFor(object, overrides) };
}

export function privilegedPod(container = {}, metadata = {}) {
  return pod(
    { containers: [{ name: 'app', image: IMAGE, securityContext: { privileged: true }, ...container }] },
    metadata,
  );
}

export function patchIn({ body }) {
  return body.response.patch && JSON.parse(Buffer.from(body.response.patch, 'base64').toString());
}

/** Waits for a log line with these fields, since the log is written in batches. */
export function logLine(webhook, fields) {
  return eventually(`a log line with ${JSON.stringify(fields)}`, () =>
    webhook
      .output()
      .split('\n')
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line))
      .find((line) => Object.entries(fields).every(([key, value]) => line[key] === value)),
  );
}

/** The value of one series, written as /metrics writes it, or undefined. */
export async function sample(webhook, series) {
  const line = (await webhook.metrics()).split('\n').find((text) => text.startsWith(`${series} `));
  return line && Number(line.slice(series.length));
}

/** A bare TLS connection. `received()` is all that the server has sent. */
export async function rawConnection(webhook) {
  const socket = connect({ host: '127.0.0.1', port: Number(new URL(webhook.url).port), ca: webhook.ca });
  let received = '';
  socket.setEncoding('utf8').on('data', (text) => (received += text));
  const closed = new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));
  await once(socket, 'secureConnect');
  return { socket, closed, received: () => received };
}

/** A POST that promises `length` bytes and sends only `start`. It resolves once the server has taken that in. */
export async function unfinishedUpload(webhook, length, start = '{') {
  const connection = await rawConnection(webhook);
  connection.socket.write(
    `POST /mutate HTTP/1.1\r\nHost: patchbay\r\nExpect: 100-continue\r\nContent-Length: ${length}\r\n\r\n${start}`,
  );
  await once(connection.socket, 'data');
  return connection;
}

/** Enough of a review's start for the server to tell its namespace, and to give it room. */
export function headOfReview(namespace) {
  return `{"request":{"namespace":"${namespace}",`.padEnd(5000);
}
