// Makes the widgets of a page work. It follows the notebook's view in one script, and uses its
// functions. A frame is one that was stored when the page was built, or else comes from the
// lesson's own code in a worker. Nothing is computed here.

const SCRIPT = document.currentScript.src; // empty on a slide, which has no Python
const SITE = SCRIPT && new URL("..", SCRIPT).href;
const HAS_DRAWN = "graphelim has a drawing";
const NEAR = "1200px"; // from the screen to a figure that starts to load
const STALLED_AFTER = { frames: 6000, python: 20_000 }; // milliseconds
const LOADING = {
  frames: "The pictures for these controls are still loading.",
  python: "Python is loading for this figure. That takes a few seconds, once for the page.",
};
const STALLED = "Loading is taking longer than usual. Check the connection.";
const FAILED = "This figure could not be loaded, so it does not show your last change.";
const NO_PYTHON = "This figure needs Python. Open the lesson to use it.";

// Each source resolves to a function from an event to the view's new state.
async function storedFrames(address, sliders, again) {
  // A browser would queue a second request behind the stalled one, to share its cached copy.
  const response = await fetch(address, { cache: again ? "no-store" : "default" });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
  const { pieces, frames } = await new Response(unpacked).json();
  return ({ value: positions }) => {
    const frame = frames[positions.reduce((at, i, k) => at * sliders[k].labels.length + i, 0)];
    if (typeof frame === "string") return { problem: frame, stale: true, positions };
    return { value: frame.map((i) => pieces[i]).join(""), problem: "", stale: false, positions };
  };
}

let failures = 0; // a browser remembers a failed import, so a retry needs another address
let pythonModule;
async function python({ notebook, cell, page }, again) {
  const address = new URL(`python.js?${again && !pythonModule ? ++failures : failures}`, SCRIPT);
  const loaded = await import(address).catch((error) => (failures++, Promise.reject(error)));
  const ask = await (pythonModule ??= loaded).connect(notebook, Number(cell), again);
  return (event) => ask({ ...event, page });
}

// What the view needs of a widget's model.
function plainModel(state, send) {
  const listeners = [];
  return {
    get: (key) => state[key],
    on: (events, listener) => listeners.push([events.split(" "), listener]),
    send,
    update(changes) {
      const changed = Object.keys(changes).filter((key) => changes[key] !== state[key]);
      Object.assign(state, changes);
      for (const [events, listener] of listeners) {
        if (changed.some((key) => events.includes(`change:${key}`))) listener();
      }
    },
  };
}

function whenNear(element, action) {
  const near = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && (near.disconnect(), action()),
    { rootMargin: NEAR },
  );
  near.observe(element);
}

function play(root) {
  const el = root.querySelector(".ge-view");
  const [inputs, box] = [all(root, ".ge-control input"), root.querySelector(".ge-typed input")];
  const start = JSON.parse(root.dataset.start);
  const stored = root.dataset.frames;
  const source = stored ? "frames" : "python";
  if (!stored && !SCRIPT) {
    root.prepend(add(root, "p", { className: "ge-hint", textContent: NO_PYTHON }));
    return still(el.firstElementChild);
  }
  const [queue, explorer] = [[], root.closest(".ge-explorer")];
  const queued = (wanted) => queue.some(({ kind }) => kind === wanted);
  let [ask, attempt, busy, watch] = [null, null, false, 0];

  function load(again = false) {
    const own = (attempt = stored
      ? storedFrames(stored, start.sliders, again)
      : python(root.dataset, again));
    own.then(
      (found) => {
        ask ??= found;
        clearTimeout(watch);
        model.update({ waiting: "", failed: false });
        answer();
      },
      (error) => {
        if (attempt !== own || ask) return;
        console.error(error);
        attempt = null;
        clearTimeout(watch);
        if (queue.some(({ kind }) => kind !== "hover"))
          model.update({ waiting: FAILED, failed: true });
      },
    );
  }

  function waitForSource(again) {
    if (attempt && !again && model.get("waiting")) return;
    if (!attempt || again) load(again);
    model.update({ waiting: LOADING[source], failed: false });
    clearTimeout(watch);
    watch = setTimeout(
      () => model.update({ waiting: STALLED, failed: true }),
      STALLED_AFTER[source],
    );
  }

  async function answer() {
    if (busy) return;
    busy = true;
    while (queue.length) {
      const event = queue.shift();
      const refusal = (error) => (console.error(error), { problem: FAILED, stale: true });
      const state = await Promise.resolve(ask(event)).catch(refusal);
      if ("text" in state && !queued("type")) box.value = state.text;
      if (state.address && location.hash !== `#${state.address}`)
        history.replaceState(null, "", `#${state.address}`);
      if (state.explorer) showExplorer(explorer, state.explorer);
      if (event.value?.key?.[0] === "link") root.geOpened = event.value.text;
      const clicks = model.get("clicks") + ["click", "act"].includes(event.kind);
      model.update({ ...state, clicks, typed: queued("type") });
    }
    busy = false;
  }

  function send(event) {
    if (event.kind === "retry") return ask || waitForSource(true);
    if (stored && event.kind !== "slide") return;
    // Only the latest of a run of moves or hovers matters.
    if (queue.at(-1)?.kind === event.kind && ["slide", "hover", "type"].includes(event.kind))
      queue.pop();
    queue.push(event);
    if (ask) answer();
    else if (event.kind !== "hover") waitForSource(false);
  }

  const value = el.firstElementChild.innerHTML;
  const model = plainModel({ ...start, value, clicks: 0, site: SITE }, send);
  inputs.forEach((input, k) => {
    const readout = input.closest(".ge-control").querySelector(".widget-readout");
    Object.assign(input, { value: start.positions[k], disabled: false });
    input.addEventListener("input", () => {
      readout.textContent = start.sliders[k].labels[input.value];
      send({ kind: "slide", value: inputs.map((each) => each.valueAsNumber) });
    });
  });
  if (box) box.disabled = false;
  box?.addEventListener("input", () => {
    model.update({ typed: true });
    send({ kind: "type", value: box.value });
  });
  root.geModel = model;
  el.replaceChildren();
  render({ model, el });
  // A slider's keys are its own, and do not change the page or the slide.
  root
    .querySelector(".ge-controls")
    .addEventListener("keydown", (event) => event.stopPropagation());
  if (stored || !navigator.connection?.saveData) whenNear(root, () => attempt || load());
  if (root.dataset.fragment) followLinks(root, el);
  // The stored frame is an empty drawing, which must not pass for the one that is about to open.
  const isLinked = location.hash.startsWith(`#${root.dataset.fragment}`);
  if (explorer && root.dataset.fragment && (isLinked || hasDrawn())) {
    explorer.lastElementChild.inert = true;
    el.dispatchEvent(new CustomEvent("ge-act", { detail: [["refresh"]] }));
  }
}

function hasDrawn() {
  try {
    return localStorage.getItem(HAS_DRAWN);
  } catch {
    return false; // the browser allows no storage
  }
}

// An explorer is two players: its own controls, and the page on show. An event may change both.
function showExplorer(explorer, { header, page, html, saved }) {
  const [controls, shown] = explorer.children;
  const { notebook, cell, fragment } = controls.dataset;
  controls.geModel.update(header);
  shown.inert = false;
  if (saved && hasDrawn() === null) localStorage.setItem(HAS_DRAWN, true);
  if (page) shown.geModel.update(page);
  if (html) {
    shown.outerHTML = html;
    Object.assign(explorer.lastChild.dataset, { notebook, cell });
    play(explorer.lastChild);
  }
  // Once a link's network is saved with the reader's changes, a reload should show those.
  if (saved && controls.geOpened === location.hash && location.hash.startsWith(`#${fragment}`))
    history.replaceState(null, "", location.pathname);
}

// A link's fragment is data for one widget.
function followLinks(root, el) {
  const takers = all(document, "[data-fragment]");
  const starts = (text) => location.hash.startsWith(`#${text}`);
  // The first widget of a kind refuses a link that names none of them.
  const taker = () =>
    takers.find((x) => starts(x.dataset.fragment)) ??
    takers.find((x) => starts(x.dataset.fragment.replace(/=.*/, "=")));
  const isOurs = () => taker() === root;
  const show = () => root.scrollIntoView({ block: "start", behavior: "instant" });
  function open() {
    if (!isOurs()) return;
    el.dispatchEvent(new CustomEvent("ge-act", { detail: [["link"], location.hash] }));
    show();
    if (document.readyState !== "complete") window.addEventListener("load", show);
  }
  window.addEventListener("hashchange", open);
  open();
}

// A figure with no controls.
function still(stage) {
  const fit = fitter(stage);
  let width;
  function resized() {
    if (stage.clientWidth === width) return;
    width = stage.clientWidth;
    fit();
    all(stage, ".ge-pane").forEach(openPane);
  }
  new ResizeObserver(() => requestAnimationFrame(resized)).observe(stage);
  stage.addEventListener("ge-fit", resized);
  resized();
}

// A phrase of the prose sets its figure's sliders, and brings the figure into sight.
function linkPhrase(phrase) {
  const root = document.getElementById(phrase.dataset.figure);
  if (!root?.querySelector(".ge-control input:enabled")) return;
  function set() {
    const detail = JSON.parse(phrase.dataset.positions);
    const block = root.offsetHeight < 0.85 * innerHeight ? "nearest" : "start";
    root.scrollIntoView({ block, behavior: prefersStillness() ? "instant" : "smooth" });
    root.querySelector(".ge-view").dispatchEvent(new CustomEvent("ge-set", { detail }));
  }
  Object.assign(phrase, { role: "button", tabIndex: 0, title: "Set the figure", onclick: set });
  phrase.onkeydown = (event) => ["Enter", " "].includes(event.key) && (take(event), set());
}

function playAll() {
  all(document, ".ge-player").forEach(play);
  all(document, ".ge-figure").forEach(still);
  all(document, "[data-figure]").forEach(linkPhrase);
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", playAll);
else playAll();
