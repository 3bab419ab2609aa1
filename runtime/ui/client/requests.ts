/** Talks to the server. The token is kept for this tab only, and never goes into a URL. */

const TOKEN_ITEM = "millrace-token";

export class RequestError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function rememberToken(token: string): void {
  // A header can hold only ASCII, and so can a token.
  sessionStorage.setItem(TOKEN_ITEM, token.trim().replace(/[^!-~]/g, "?"));
}

export function hasToken(): boolean {
  return sessionStorage.getItem(TOKEN_ITEM) !== null;
}

export async function request<Answer>(path: string, query?: URLSearchParams, method = "GET"): Promise<Answer> {
  const headers = new Headers({ "X-Millrace": "1" });
  if (hasToken()) headers.set("Authorization", `Bearer ${sessionStorage.getItem(TOKEN_ITEM)}`);
  const response = await fetch(`api/${path}${query ? `?${query}` : ""}`, { method, headers });
  const answer = await response.json();
  if (!response.ok) throw new RequestError(response.status, answer.error);
  return answer;
}
