// Shows a frame, says when it is out of date, and reports clicks, hovers and buttons.

const PATIENCE = 350; // milliseconds that a frame may lag before it fades
const RAPID = 110; // frames that follow each other more quickly are not animated
const MAX_BLANK = 160; // pixels kept under a shorter frame, so that the page does not jump
const BUSY = "Waiting for Python. The picture does not show your last change yet.";
const KEYS = "Arrow keys choose, Enter clicks, and Backspace undoes.";
const TAPPING = "Clicking or tapping a node also moves its slider.";

const nodeAt = (event) => event.target.closest("[data-node]");
const indexOf = (node) => (node ? Number(node.dataset.node) : null);

function render({ model, el }) {
  const clickable = model.get("clickable");
  el.classList.add("ge-view");
  const bar = add(el, "div", { className: "ge-bar" });
  const stage = add(el, "div", { className: "ge-stage", tabIndex: -1 });
  const foot = add(el, "div", { className: "ge-foot" });
  const hint = add(foot, "p", { className: "ge-hint", role: "status" });
  const notice = add(add(el, "div", { className: "ge-notice" }), "p", { className: "ge-status" });
  const words = add(notice, "span", { role: "status" });
  const overlay = document.createElementNS("http://www.w3.org/2000/svg", "g");
  overlay.classList.add("ge-preview");
  const tell = (kind, value) => model.send({ kind, value });
  const retry = button(notice, "Try again", () => tell("retry"));
  const fit = fitter(stage);
  let [nodes, sliders, panel, pending] = [[], [], null, []];
  let [stop, hovered, press, saving, width, drawnAt] = [0, null, null, false, 0, 0];
  let [late, timer, clicks] = [false, 0, model.get("clicks")];

  function act(key, text = "", how = "") {
    pending.push({ key, text, how });
    expect();
    tell("act", { key, text, how });
  }
  const unanswered = () => pending.slice(Math.max(0, model.get("clicks") - clicks));
  const form = fields(stage, act, () => unanswered().filter((x) => x.key), model.get("site"));
  const settle = dragging(el, stage, form.send);
  el.addEventListener("ge-act", ({ detail }) => form.send(...detail));
  // A tap on another view's button is reported before it takes the focus from a field here.
  const leave = ({ target }) => target === document.activeElement || form.commit();
  function warn(event) {
    form.commit();
    if (unanswered().length && stage.querySelector(".ge-editor")) event.preventDefault();
  }
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  for (const kind of ["visibilitychange", "pointerdown"])
    window.addEventListener(kind, leave, options);
  window.addEventListener("beforeunload", warn, options);

  function reset() {
    for (const slider of sliders)
      (slider.stop(), slider.start === null || slider.set(slider.start));
    tell("reset");
    if (!clickable) (pane.forget(), arrange());
  }
  if (clickable) (button(bar, "Undo", () => tell("undo")), button(bar, "Reset", reset));
  const pane = navigation(clickable ? bar : foot, stage);
  for (const kind of ["svg", "png"]) {
    const save = () => ((saving = true), tell("save", kind));
    button(foot, `Save ${kind.toUpperCase()}`, save, "ge-save");
  }

  const isShown = () => sliders.every((slider, k) => slider.get() === model.get("positions")[k]);

  function sliderOf(node) {
    const found = sliders.filter((slider) => node?.ariaLabel === slider.node);
    return found.length === 1 && !clickable ? found[0] : null;
  }

  function connect() {
    const found = !panel && findSliders(el, model.get("sliders"), isShown);
    if (!found) return;
    ({ panel, sliders } = found);
    const isTyped = panel.parentElement.querySelector(":scope > .ge-typed");
    if (!clickable && (sliders.length || isTyped)) button(foot, "Reset", reset, "ge-reset");
    for (const slider of sliders) slider.on(expect);
    el.addEventListener("ge-set", ({ detail }) =>
      sliders.forEach((slider, k) => (slider.stop(), slider.set(detail[k]))),
    );
    arrange();
  }

  // Fits the frame, and makes its nodes answer. A picture's form changes with the width.
  function arrange() {
    if (panel) all(panel, ".ge-group").forEach(balance);
    const height = panel?.offsetHeight ?? 0;
    panel?.classList.toggle("ge-sticky", height < 0.45 * innerHeight);
    fit(Math.max(300, innerHeight - height - 210));
    el.classList.toggle("ge-tall", !clickable && height + stage.offsetHeight > innerHeight - 70);
    pane.attach();
    nodes = all(stage, "[data-node]");
    for (const node of nodes) node.classList.toggle("ge-has-slider", Boolean(sliderOf(node)));
    const graph = nodes[0]?.ownerSVGElement;
    if (clickable && graph) {
      graph.role = "group";
      graph.append(overlay);
      stop = Math.min(stop, nodes.length - 1);
      nodes.forEach((node, i) =>
        Object.assign(node, { role: "button", tabIndex: i === stop ? 0 : -1 }),
      );
    }
    preview();
    report();
  }

  let drawn;
  function draw() {
    if (drawn === model.get("value")) return;
    drawn = model.get("value");
    const focused = nodes.includes(document.activeElement);
    const [before, height] = [picturesIn(stage), stage.offsetHeight];
    pane.remember();
    hovered = null;
    stage.style.minHeight = `${height}px`;
    replaceFrame(stage, model.get("value"));
    form.update(false);
    foot.hidden = !model.get("value");
    el.classList.toggle("ge-empty", foot.hidden);
    arrange();
    if (height - stage.firstChild.offsetHeight > MAX_BLANK) stage.style.minHeight = "";
    if (focused && clickable) nodes[stop]?.focus({ preventScroll: true });
    if (performance.now() - drawnAt > RAPID) animateFrom(before, stage);
    drawnAt = performance.now();
  }

  function preview() {
    const slot = Object.assign(document.createElement("div"), { innerHTML: model.get("overlay") });
    const forms = slot.firstChild ? formsIn(slot.firstChild) : [];
    const under = overlay.ownerSVGElement;
    const isNarrow = under && under.parentElement?.forms?.indexOf(under) > 0;
    overlay.replaceChildren(...(forms.at(isNarrow ? -1 : 0)?.children ?? []));
    const byKeys = clickable && stage.querySelector("[data-node]:focus-visible");
    const tapping = nodes.some(sliderOf) ? TAPPING : "";
    hint.textContent = `${model.get("hint") || tapping} ${byKeys ? KEYS : ""}`.trim();
    hint.classList.toggle("ge-changing", clickable);
  }

  // The book's player also sets `waiting`, a reason for the delay, and `failed`.
  function report() {
    for (const node of nodes) node.classList.toggle("ge-pending", pending.includes(indexOf(node)));
    const isLate = late || model.get("failed");
    words.textContent = isLate ? model.get("waiting") || BUSY : model.get("problem");
    notice.classList.toggle("ge-problem", !isLate);
    notice.classList.toggle("ge-said", Boolean(words.textContent));
    retry.hidden = !model.get("failed");
    const isOpening = late && pending.some((x) => x?.key?.[0] === "link");
    el.classList.toggle(
      "ge-stale",
      isOpening || model.get("stale") || (isLate && !isShown()) || (late && !pending.length),
    );
  }

  const isBehind = () => !isShown() || pending.length > 0 || Boolean(model.get("typed"));

  function expect() {
    if (!isBehind()) [late, timer] = [false, clearTimeout(timer)];
    else timer ||= setTimeout(() => ((late = true), report()), PATIENCE);
    report();
  }

  function answered() {
    draw(); // one message changes both, and a notebook tells of them in any order
    const wasWaiting = pending.length > 0;
    [pending, clicks] = [unanswered(), model.get("clicks")];
    form.update(wasWaiting && !pending.length);
    if (!pending.length) settle();
    [late, timer] = [false, clearTimeout(timer)];
    expect();
  }

  function hover(node) {
    if (clickable && indexOf(node) !== hovered) tell("hover", (hovered = indexOf(node)));
  }

  function click(node) {
    const slider = sliderOf(node);
    if (slider) slider.set((slider.get() + 1) % slider.labels.length);
    if (!clickable || !node) return;
    // The node belongs to the frame on show, which a slider's move is about to replace.
    if (!isShown()) return model.get("failed") && tell("retry");
    pending.push(indexOf(node));
    expect();
    tell("click", indexOf(node));
  }

  // A click is a press and a release, as a new frame may replace the node between the two.
  stage.onpointerdown = (event) => {
    if (event.button === 0 && !event.target.closest("[data-key]"))
      press = { node: nodeAt(event), x: event.clientX, y: event.clientY };
  };
  stage.onpointermove = (event) => {
    if (!press || !event.buttons) return hover(nodeAt(event));
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.dragged && Math.hypot(dx, dy) < SLOP) return;
    press = { ...press, dragged: true, x: event.clientX, y: event.clientY };
    if (event.pointerType === "mouse") pane.drag(event, dx, dy);
  };
  stage.onpointerup = (event) => {
    const panned = press?.dragged && event.target.closest(".ge-pane");
    if (press && !panned && indexOf(nodeAt(event)) === indexOf(press.node)) click(press.node);
    press = null;
  };
  stage.onpointerleave = stage.onpointercancel = () => ((press = null), hover(null));
  stage.onclick = (event) => event.detail === 0 && click(nodeAt(event)); // from a screen reader

  // The graph is one tab stop, and the arrows move within it.
  stage.addEventListener("focusin", (event) => {
    if (!clickable || !nodeAt(event)) return;
    nodes[stop].tabIndex = -1;
    stop = nodes.indexOf(nodeAt(event));
    nodes[stop].tabIndex = 0;
    if (nodes[stop].matches(":focus-visible")) (hover(nodes[stop]), preview());
  });
  stage.addEventListener("focusout", (event) => stage.contains(event.relatedTarget) || hover(null));
  stage.onkeydown = (event) => {
    if (modified(event) || !nodeAt(event)) return;
    const move = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (move) {
      nodes.at((stop + move) % nodes.length).focus({ preventScroll: true });
      pane.reveal(nodes[stop]);
    } else if (event.key === "Enter" || event.key === " ") click(nodeAt(event));
    else if (event.key === "Backspace") tell("undo");
    else return;
    take(event);
  };

  // Once the view is on the page it can find its controls, and knows its width.
  function resized() {
    for (let box = el; (box = box.parentElement?.closest(".ge-live"));) watchControls(box);
    el.closest(".ge-live")?.addEventListener("ge-rendered", connect);
    connect();
    if (stage.clientWidth === width) return;
    [width, stage.style.minHeight] = [stage.clientWidth, ""];
    pane.forget();
    arrange();
  }
  const resizing = new ResizeObserver(() => requestAnimationFrame(resized));
  resizing.observe(el);
  el.addEventListener("ge-fit", resized);

  model.on("change:value", draw);
  model.on("change:overlay change:hint", preview);
  model.on("change:positions change:clicks", answered);
  model.on("change:problem change:stale change:waiting change:failed change:typed", expect);
  model.on("msg:custom", async ({ name, canvas }, [data]) => {
    if (!saving) return; // another view of the same widget asked
    saving = false;
    const href = URL.createObjectURL(canvas ? await rasterize(data) : new Blob([data]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  draw();
  resized();
  return () => {
    resizing.disconnect();
    listening.abort();
    for (const slider of sliders) slider.stop();
  };
}

async function rasterize(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const zoom = Math.min(2, 4096 / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(zoom * image.width, zoom * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
