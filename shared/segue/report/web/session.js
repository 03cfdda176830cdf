// The token lives in this tab's history entry: a reload finds it there, and no other page can.

/** Takes it out of the address bar, where a link has put it. */
export function credentials() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (link.has("token")) remember({ token: link.get("token").trim(), user: link.get("user") });
  return history.state;
}

export function remember(credentials) {
  history.replaceState(credentials, "", location.pathname);
}
