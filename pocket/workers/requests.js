// Ask the muse's server that the player has named. Only this worker may reach another origin.

/**
 * @param {{ url: string, headers: Record<string, string>, seconds: number, most: number }} options
 * @param {Uint8Array<ArrayBuffer>} [body]
 */
async function request({ url, headers, seconds, most }, body) {
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    const response = await fetch(url, {
      ...(body ? { method: "POST", body } : {}),
      headers,
      signal,
      cache: "no-store",
      credentials: "omit",
      redirect: "manual",
      referrerPolicy: "no-referrer",
    });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    while (reader && text.length <= most) {
      const { done, value } = await reader.read();
      if (done) break;
      text += value;
    }
    void reader?.cancel();
    const status = response.type === "opaqueredirect" ? 302 : response.status;
    return { status, body: text, retryAfter: response.headers.get("Retry-After") ?? "" };
  } catch {
    return { timedOut: signal.aborted, origin: location.origin };
  }
}

addEventListener("message", async ({ data: { options, data } }) => {
  postMessage({ outcome: "done", data: JSON.stringify(await request(options, data[0])) });
});

export {};
