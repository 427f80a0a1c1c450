// The engine and the routes' handlers, without HTTP around them.
import { EventEmitter } from 'node:events';
import { Snapshot } from '../../src/engine/snapshot.ts';
import { decide } from '../../src/engine/verdict.ts';
import { DEFAULT_KUBE_VERSION } from '../../src/kube/version.ts';
import { Call } from '../../src/server/handler.ts';
import { Capacity, Ticket } from '../../src/server/ticket.ts';
import { ObjectReader } from '../../src/simulate/object-reader.ts';

export const namespaceWith = (metadata) => ({ apiVersion: 'v1', kind: 'Namespace', metadata });

export const clusterOf = (objects = []) => new Snapshot(new ObjectReader(objects));

export function verdictOf(config, request, phases = 'both', objects = []) {
  return decide(config, request, phases, { cluster: clusterOf(objects) });
}

/** A response that a test can close, as a client does by leaving. */
export function fakeClient() {
  const client = Object.assign(new EventEmitter(), { closed: false });
  return Object.assign(client, { leave: () => Object.assign(client, { closed: true }).emit('close') });
}

/**
 * What a handler gets.
 *
 * @param onHeavyTurn is told when one starts
 */
export function callOf(config, request, settings = {}) {
  const { reader = new ObjectReader(), otherConfigs, onHeavyTurn } = settings;
  const { capacity = new Capacity(), client = fakeClient() } = settings;
  class WatchedTicket extends Ticket {
    async takeTurn(weight) {
      await super.takeTurn(weight);
      if (weight === 'heavy') onHeavyTurn?.();
    }
  }
  const ticket = new WatchedTicket(capacity, client, false);
  ticket.belongsTo(request.namespace);
  const call = new Call(request, { config, otherConfigs, reader, kubeVersion: DEFAULT_KUBE_VERSION }, ticket, false);
  return Object.assign(call, { close: () => ticket.close() });
}
