// Runs a lesson's own cells on the live course's Python, and passes events to its widgets.

const LIVE = new URL("../live/", import.meta.url);
const PLAYGROUND = "playground.ipynb";
const UNSTORED = "This browser does not let the page store a drawing. Download it to keep it.";
const SERVE = `
import json
from graphelim.display.cells import Lesson

lessons = {}

def serve(request, source):
    match json.loads(request):
        case {"notebook": name, "cell": cell, "event": event}:
            return json.dumps(lessons[name].respond(cell, **event))
        case {"notebook": name, "cell": cell}:
            if source:
                lessons[name] = Lesson(json.loads(source))
            lessons[name].widget(cell)
            return "null"

serve
`;

// A cached copy is used only if there is no newer release.
async function download(path) {
  const response = await fetch(new URL(path, LIVE), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.text();
}

async function start() {
  const path = "static/python/start.js";
  await download(path); // an import would take any cached copy
  const { loadPython } = await import(new URL(path, LIVE));
  const pyodide = await loadPython();
  const { FS } = pyodide;
  FS.mkdir("/drawings");
  FS.mount(FS.filesystems.IDBFS, {}, "/drawings");
  FS.chdir("/drawings");
  const sync = (reading) => new Promise((done) => FS.syncfs(reading, done)).catch((error) => error);
  return { serve: pyodide.runPython(SERVE), sync };
}

// The playground's folder is kept in the browser. Tabs take turns, so each sees the others' edits.
function withStoredFolder(sync, respond) {
  async function turn() {
    const unread = await sync(true);
    const state = respond();
    const failed = unread || (await sync(false));
    return failed && state ? { ...state, problem: UNSTORED } : state;
  }
  return navigator.locks ? navigator.locks.request("graphelim drawings", turn) : turn();
}

const started = start();
started.catch((error) => postMessage({ error: String(error), fatal: true }));

const known = new Set(); // notebooks that Python has been given
async function answer(request) {
  const { notebook } = request;
  const source = known.has(notebook) ? "" : download(`files/${encodeURIComponent(notebook)}`);
  const [{ serve, sync }, text] = await Promise.all([started, source]);
  known.add(notebook);
  const respond = () => JSON.parse(serve(JSON.stringify(request), text));
  return { state: await (notebook === PLAYGROUND ? withStoredFolder(sync, respond) : respond()) };
}

let last = Promise.resolve();
onmessage = ({ data }) => {
  last = last
    .then(() => answer(data))
    .catch((error) => ({ error: String(error) }))
    .then((reply) => postMessage(reply));
};
