// Moves the shapes of a new frame in from the places that they had in the one before. Text changes
// at once and curves fade into each other, so no number or curve is shown that was not computed.

const MOTION = { duration: 240, easing: "ease-out" };
const MAX_MOVING = 2500; // elements in a frame

// What makes a shape the same one in two frames. A bar keeps its row, or else its column.
const KEPT = {
  polyline: [["points"]],
  rect: [
    ["y", "height"],
    ["x", "width"],
  ],
  text: [["x", "y"]],
  g: [["data-node"]],
};

// Each new shape with its old one, and the shapes that are left of either frame.
function paired(olds, news) {
  const [pairs, gone, fresh] = [[], new Set(olds), new Set(news)];
  for (const round of [0, 1]) {
    const markOf = (x) => KEPT[x.tagName]?.[round]?.map((name) => x.getAttribute(name)).join();
    const waiting = Map.groupBy(gone, (old) => old.tagName + markOf(old));
    for (const shape of fresh) {
      const old =
        markOf(shape) !== undefined && waiting.get(shape.tagName + markOf(shape))?.shift();
      if (old) (pairs.push([old, shape]), gone.delete(old), fresh.delete(shape));
    }
  }
  return [pairs, [...gone], [...fresh]];
}

function looksOf(shape) {
  const { fill, stroke, strokeWidth } = shape.style;
  const looks = { fill, stroke, strokeWidth };
  for (const name of ["opacity", "fill-opacity"])
    looks[name.replace("-o", "O")] = shape.getAttribute(name) ?? 1;
  if (fill === "none") Object.assign(looks, { fill: "transparent" });
  if (shape.tagName === "rect")
    for (const name of ["x", "y", "width", "height", "rx"])
      looks[name] = `${shape.getAttribute(name)}px`;
  if (shape.tagName !== "g") return looks;
  const { e, f } = shape.transform.baseVal[0].matrix;
  return { transform: `translate(${e}px, ${f}px)` };
}

// A vertical rule, such as a bar's tick or a chart's cursor, slides.
function ruleOf(shape) {
  const [a, b, more] = shape.tagName === "polyline" ? shape.points : [];
  return b && !more && a.x === b.x && { x: a.x, key: [a.y, b.y, shape.style.cssText].join() };
}

function morph(before, after) {
  const shapes = (parent) =>
    [...parent.children].filter((x) => !x.matches(".ge-gone, .ge-preview"));
  const [pairs, left, fresh] = paired(shapes(before), shapes(after));
  for (const [old, shape] of pairs.filter(([old, shape]) => !old.isEqualNode(shape))) {
    const [from, to] = [old, shape].map(looksOf);
    const changed = Object.entries(from).filter(([name, value]) => value && value !== to[name]);
    if (changed.length) shape.animate({ ...Object.fromEntries(changed), offset: 0 }, MOTION);
    if (shape.tagName === "g") morph(old, shape);
  }
  const gone = left.filter((old) => old.matches("polyline, rect"));
  const isGraph = after.querySelector(":scope > [data-node]");
  for (const shape of fresh.filter((shape) => shape.matches("polyline, rect"))) {
    const rule = !isGraph && ruleOf(shape);
    const index = rule ? gone.findIndex((old) => ruleOf(old)?.key === rule.key) : -1;
    const shift = index >= 0 && ruleOf(gone.splice(index, 1)[0]).x - rule.x;
    shape.animate({ ...(shift ? { translate: `${shift}px` } : { opacity: 0 }), offset: 0 }, MOTION);
  }
  for (const old of gone) {
    old.classList.add("ge-gone");
    after.prepend(old);
    const fading = old.animate({ opacity: 0 }, { ...MOTION, fill: "forwards" });
    fading.onfinish = fading.oncancel = () => old.remove();
  }
}

const picturesIn = (stage) => all(stage, ".ge-row").map((row) => all(row, ".ge-picture > svg"));

function animateFrom(before, stage) {
  if (prefersStillness() || !Map.groupBy || stage.getElementsByTagName("*").length > MAX_MOVING)
    return;
  picturesIn(stage).forEach((row, i) =>
    row.forEach((svg, j) => before[i]?.[j] && morph(before[i][j], svg)),
  );
}
