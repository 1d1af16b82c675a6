// The public API, as one page uses it. Leaving the page aborts its requests.

import { h } from "./dom.js";

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const storedKey = {
  get: () => sessionStorage.getItem("key"),
  set: (key) => sessionStorage.setItem("key", key),
};

export const isUnfinished = (job) => ["queued", "running"].includes(job.status);

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Api {
  // The key of each request that may have arrived though no answer did, by its path and body.
  #unanswered = new Map();

  constructor(signal, key = storedKey.get()) {
    Object.assign(this, { signal, key });
  }

  async respond(method, path, { body, wait, headers = {} } = {}) {
    const response = await fetch(`.${path}`, {
      method,
      signal: this.signal,
      body: body && JSON.stringify(body),
      headers: {
        ...(body && { "Content-Type": "application/json" }),
        ...(this.key && { Authorization: `Bearer ${this.key}` }),
        ...(wait && { Prefer: `wait=${wait}` }),
        ...headers,
      },
    }).catch((error) => {
      throw error.name === "AbortError" ? error : new Refusal(503, "The service is not answering.");
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({}));
    // These two fields' errors say what they are about.
    const detail = problem.detail?.replace(/^(image|move): /, "");
    throw new Refusal(response.status, detail ?? `The service answered ${response.status}.`);
  }

  async get(path, wait) {
    return (await this.respond("GET", path, { wait })).json();
  }

  /** Sending the same again after a lost answer finds what the first attempt made. */
  async post(path, body, options) {
    const request = JSON.stringify([path, body]);
    if (!this.#unanswered.has(request)) this.#unanswered.set(request, newIdempotencyKey());
    const headers = { "Idempotency-Key": this.#unanswered.get(request) };
    const answer = await (await this.respond("POST", path, { body, headers, ...options })).json();
    this.#unanswered.delete(request);
    return answer;
  }

  /** Shows a job again and again until it ends, and gives it back then. */
  async follow(path, show = () => {}, seconds = 30) {
    let job = await this.get(path);
    for (show(job); isUnfinished(job); show(job)) job = await this.get(path, seconds);
    return job;
  }

  /** Starts a job and waits for its success. */
  async finish(path, body) {
    let job = await this.post(path, body, { wait: 30 });
    if (isUnfinished(job)) job = await this.follow(`${path}/${job.id}`);
    if (job.status !== "succeeded") throw new Error(job.error?.detail ?? `It ended as ${job.status}.`);
    return job;
  }

  /** A plain link could not send the key. */
  async download(path, name) {
    const href = URL.createObjectURL(await (await this.respond("GET", path)).blob());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
