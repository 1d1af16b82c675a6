// A seat's moves on their way to the room: each is sent until it is answered, and they go in order.

import { newIdempotencyKey, pause } from "./api.js";

export const isTemporary = (error) => error.status >= 500 || error instanceof TypeError;

/** Gives a function that sends a move, and settles when the room has taken or refused it. */
export function outbox(api) {
  const sent = new Map();
  let last = Promise.resolve();

  async function deliver(body) {
    // The same key each time, so a move that is sent again after a dropped connection counts once.
    const headers = { "Idempotency-Key": newIdempotencyKey() };
    for (;;) {
      try {
        return await api.respond("POST", "/rooms/seat/moves", { body, headers });
      } catch (error) {
        if (!isTemporary(error)) throw error;
        await pause(1);
      }
    }
  }

  return (move) => {
    const identity = JSON.stringify(move);
    if (!sent.has(identity)) {
      const delivery = last.then(() => deliver(move));
      const forget = () => sent.delete(identity);
      // Only a message or a pass can be meant twice, and then not before the first has arrived.
      last = delivery.then(() => ["say", "pass"].includes(move.type) && forget(), forget);
      sent.set(identity, delivery);
    }
    return sent.get(identity);
  };
}
