// Where the page's answers come from: the gateway, or the file that `segue report` wrote.

export const ADVENTURES = [0, 0.25, 0.5, 0.75, 1];
const SONGS = 10;
const PATIENCE_MS = 35_000;

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

function accepted(reply) {
  if (!reply.ok) throw new Refusal(reply.error);
  return reply;
}

async function call(token, path, body) {
  // Anything else is no token, and may not stand in a header.
  if (!/^[!-~]+$/.test(token)) throw new Refusal({ code: "unauthorized" });
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Token ${token}` },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return await response.json();
  } catch {
    throw new Refusal({ code: "unavailable" });
  }
}

/** For the token's owner or, with an operator's token, for the listener `wanted`. */
export async function liveSource(token, wanted) {
  const { valid, code, user_name: owner } = await call(token, "1/validate-token");
  if (!valid)
    throw new Refusal({
      code: { 200: "unauthorized", 429: "rate_limited" }[code] ?? "unavailable",
    });
  const user = wanted || owner;
  const post = async (path, message) =>
    accepted(await call(token, `v1/${path}`, { ...message, user }));
  return {
    user,
    ownToken: user === owner ? token : null,
    portrait: () => post("requests", { type: "portrait" }),
    recommend: (stop) =>
      post("requests", { type: "recommend", count: SONGS, adventure: ADVENTURES[stop] }),
    journey: () => post("playlist-files", { type: "playlist" }),
    preferences: () => post("requests", { type: "preferences" }),
    edit: (edit) => post("edits?wait=true", edit),
  };
}

export const savedSource = (answers) => ({
  user: answers.portrait.user,
  saved: answers.saved,
  portrait: async () => answers.portrait,
  recommend: async (stop) => accepted(answers.recommendations[stop]),
  journey: async () => accepted(answers.journey),
});
