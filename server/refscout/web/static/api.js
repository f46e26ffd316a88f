// Requests to the server that served this page.

const TOKEN = "refscout-token";

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 where the server did not answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} options @returns {Promise<any>} */
async function send(path, options) {
  const reply = await fetch(path, options).catch(() => {
    throw new ApiError("refscout is not running. Start it again with “refscout serve”.", 0);
  });
  const body = await reply.json();
  if (!reply.ok) throw new ApiError(body.error.message, reply.status);
  return body;
}

/** Trade the link's ticket for the token. Unlike a cookie, storage is private to this port. */
export async function logIn() {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (!ticket) return;
  history.replaceState(null, "", "/");
  try {
    const { token } = await send("/login", { method: "POST", headers: { "X-Ticket": ticket } });
    localStorage.setItem(TOKEN, token);
  } catch {
    // An earlier visit may have left the token. If not, the first request says what to do.
  }
}

const authorised = () => ({ Authorization: `Bearer ${localStorage.getItem(TOKEN)}` });

/** @param {string} route @param {Record<string, string>} [query] */
export function get(route, query = {}) {
  return send(`/api/v1${route}?${new URLSearchParams(query)}`, { headers: authorised() });
}

/** @param {string} route @param {object} body */
export function post(route, body) {
  const headers = { ...authorised(), "Content-Type": "application/json" };
  return send(`/api/v1${route}`, { method: "POST", headers, body: JSON.stringify(body) });
}
