// Asking the site, and saying in words what went wrong.

import { html } from "../drawing/draw.js";

const PATIENCE_MS = 30_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 15_000;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Trouble extends Error {
  /** `passing` is whether asking again may help. */
  constructor(message, passing) {
    super(message);
    this.passing = passing;
  }
}

/** What `read` makes of the answer. Any failure is thrown as a Trouble. */
async function ask(address, read, options = {}) {
  let response;
  try {
    response = await fetch(address, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.ok) return await read(response);
  } catch {
    throw new Trouble("The site cannot be reached.", true);
  }
  // A proxy's own answer is not JSON.
  const { detail } = await response.json().catch(() => ({}));
  const away = response.status >= 500;
  const why = away ? "The site is not answering" : "The site refused";
  throw new Trouble(detail ?? `${why} (${response.status}).`, away);
}

const asJson = (response) => (response.status === 204 ? null : response.json());

export const getJson = (address) => ask(address, asJson);

// From the cookie, since a login in another tab changes it.
const csrfToken = () => document.cookie.match(/\bcsrftoken=(\w+)/)?.[1] ?? "";

export const postJson = (address, body) =>
  ask(address, asJson, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: JSON.stringify(body),
  });

/** A gzipped file of JSON Lines. */
export const getLines = (address) =>
  ask(address, async (response) => {
    const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
    const lines = (await new Response(unpacked).text()).split("\n");
    return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
  });

/** Repeats `load` until the site answers, and says so in `place` meanwhile. */
export async function insisting(place, load) {
  for (let ms = FIRST_PAUSE_MS; ; ms = Math.min(2 * ms, LONGEST_PAUSE_MS)) {
    try {
      return await load();
    } catch (error) {
      if (!error.passing) throw error;
      await new Promise((resolve) => {
        const again = html("button", { type: "button", click: resolve }, "Try now");
        place.replaceChildren(
          html("p", { class: "card", role: "alert" }, `${error.message} Trying again… `, again),
        );
        setTimeout(resolve, ms);
      });
    }
  }
}
