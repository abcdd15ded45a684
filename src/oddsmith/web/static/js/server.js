// Talking to the server. Its page routes answer with one JSON event a line: progress, the result, then a chart.

/** A user's mistake, as the server describes it. */
export class Mistake extends Error {
  constructor({ place = null, cause, remedy = "" }) {
    super(cause);
    Object.assign(this, { place, remedy });
  }
}

async function* events(path, body, signal) {
  try {
    const response = await fetch(path, { method: "POST", body, signal });
    if (!response.ok) throw new Mistake(await response.json());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk; !(chunk = await reader.read()).done;) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const event of lines.map((line) => JSON.parse(line))) {
        if (event.mistake) throw new Mistake(event.mistake);
        yield event;
      }
    }
  } catch (error) {
    if (error instanceof Mistake || signal?.aborted) throw error;
    const remedy = "Start it again with “oddsmith serve”, and reload. Your work is in this page's link.";
    throw new Mistake({ cause: "the server does not answer", remedy });
  }
}

/** The first result among the events. The others, which may come after it, go to `onEvent`. */
function result(stream, onEvent = () => {}) {
  return new Promise(async (resolve, reject) => {
    try {
      for await (const event of stream) event.result ? resolve(event.result) : onEvent(event);
      reject(new Mistake({ cause: "the server stopped before it answered", remedy: "Ask again." }));
    } catch (error) {
      reject(error);
      onEvent({ chart: null });
    }
  });
}

/** Run a command. Empty arguments are left out. `chart` is the width of a picture to draw as well. */
export function ask(command, args, { signal, onEvent, chart } = {}) {
  const given = Object.entries(args).filter(([, value]) => ![undefined, null, "", false].includes(value));
  const query = chart ? `?chart=${chart}` : "";
  return result(events(`/page/${command}${query}`, JSON.stringify(Object.fromEntries(given)), signal), onEvent);
}

/** A file or a pasted text, read by the server as `text` or as `payoffs`. */
export function read(kind, content) {
  return result(events(`/page/read/${kind}`, content));
}
