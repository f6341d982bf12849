// Dragging, double clicks and keys on a frame's canvas. Python decides what each one does.

const DOUBLE = { time: 450, distance: 20 }; // between the two clicks or taps
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function dragging(el, stage, send) {
  const canvas = () => stage.querySelector(".ge-canvas");
  const partAt = (target) => target?.closest(".ge-canvas g[data-key]");
  const nodeIn = (target) => target?.closest(".ge-canvas [data-drag]");
  const nameOf = (node) => keyOf(node)[1];
  const middle = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  function onCanvas({ x, y }) {
    const origin = canvas().querySelector("svg").getBoundingClientRect();
    return [Math.round(x - origin.x), Math.round(y - origin.y)];
  }
  let press, last, box;
  const arrow = add(el, "div", { className: "ge-arrow", hidden: true });
  function put(element, { x, y }) {
    const origin = el.getBoundingClientRect();
    Object.assign(element.style, { left: `${x - origin.x}px`, top: `${y - origin.y}px` });
  }

  // The name is typed before Python hears of the node, so that no key is lost to a slow reply.
  function askName(point, key, value = "") {
    const input = (box = add(el, "input", {
      className: "ge-name",
      ariaLabel: "Node's name",
      value,
    }));
    const { left, right } = el.getBoundingClientRect();
    put(input, { x: clamp(point.x, left + 70, right - 70), y: point.y });
    function close(keep) {
      input.onblur = box = null;
      if (keep) send(key, input.value);
      input.remove();
    }
    input.onblur = () => close(true);
    input.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape", "Tab"].includes(event.key)) return;
      take(event);
      close(event.key !== "Escape");
      canvas().focus({ preventScroll: true });
    };
    choose(input);
  }
  const rename = (node) => askName(middle(node), ["rename", nameOf(node)], nameOf(node));

  // Over another node a dragged one goes back to its place, and an arrow shows the new edge.
  function follow(point) {
    const node = withKey(stage, press.key);
    if (!node) return;
    node.style.translate = "";
    const other = nodeIn(document.elementFromPoint(point.x, point.y));
    const from = middle(node);
    press.onto = other && other !== node ? nameOf(other) : null;
    press.to = { x: from.x + point.x - press.x, y: from.y + point.y - press.y };
    arrow.hidden = press.onto === null;
    if (arrow.hidden) node.style.translate = `${point.x - press.x}px ${point.y - press.y}px`;
    else {
      const [dx, dy] = [middle(other).x - from.x, middle(other).y - from.y];
      put(arrow, from);
      arrow.style.width = `${Math.hypot(dx, dy)}px`;
      arrow.style.rotate = `${Math.atan2(dy, dx)}rad`;
    }
  }

  function clicked(event, { key, isNode }) {
    const point = { x: event.clientX, y: event.clientY, time: event.timeStamp };
    const isNear = last && Math.hypot(point.x - last.x, point.y - last.y) < DOUBLE.distance;
    const isSecond = isNear && point.time - last.time < DOUBLE.time;
    const part = key && withKey(stage, key);
    last = isSecond ? null : point;
    if (isSecond && isNode && part) return rename(part);
    if (isSecond) return askName(point, ["add", ...onCanvas(point)]);
    (part || canvas()).focus({ preventScroll: true });
    send(key ? JSON.parse(key) : ["canvas"]);
  }

  stage.addEventListener("pointerdown", (event) => {
    const area = event.target.closest(".ge-canvas");
    if (!area || event.button || !event.isPrimary) return;
    const isScrollbar = event.target === area && event.offsetY >= area.clientHeight;
    if (isScrollbar || (event.target === area && event.offsetX >= area.clientWidth)) return;
    const [key, isNode] = [partAt(event.target)?.dataset.key, Boolean(nodeIn(event.target))];
    press = { key, isNode, x: event.clientX, y: event.clientY };
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!press) return;
    press.dragged ||= Math.hypot(x - press.x, y - press.y) > SLOP;
    if (press.dragged && press.isNode) follow({ x, y });
  });
  stage.addEventListener("pointerup", (event) => {
    const ended = press;
    [press, arrow.hidden] = [null, true];
    if (ended && !ended.dragged) return clicked(event, ended);
    if (!ended?.to) return;
    const name = JSON.parse(ended.key)[1];
    withKey(stage, ended.key)?.focus({ preventScroll: true });
    send(
      ended.onto === null ? ["move", name, ...onCanvas(ended.to)] : ["connect", name, ended.onto],
    );
  });
  const settle = () => all(stage, "[data-drag]").forEach((node) => (node.style.translate = ""));
  stage.addEventListener("pointercancel", () => ((press = null), (arrow.hidden = true), settle()));
  // A finger on a node does not scroll, and the end of a tap does not take the focus from the box.
  const options = { passive: false };
  stage.addEventListener("touchstart", (x) => nodeIn(x.target) && x.preventDefault(), options);
  stage.addEventListener("touchend", (x) => box && x.cancelable && x.preventDefault(), options);

  stage.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!target.closest(".ge-canvas") || event.ctrlKey || event.metaKey || event.altKey) return;
    const parts = ["[data-drag]", "g[data-key]:not([data-drag])"].flatMap((x) => all(canvas(), x));
    const part = partAt(target) ?? parts.find((x) => x.hasAttribute("data-chosen"));
    const [node, move] = [nodeIn(part), ARROWS[key]];
    if (move && event.shiftKey) node && send(["nudge", nameOf(node), ...move]);
    else if (move) {
      const by = move[0] + move[1];
      const next = parts.at((Math.max(parts.indexOf(part), Math.min(0, -by)) + by) % parts.length);
      if (next) (next.focus(), send(keyOf(next), "", "key"));
    } else if (key === "Delete" || key === "Backspace")
      send(["delete", ...(partAt(target) ? keyOf(part) : [])]);
    else if (/^n$/i.test(key)) askName(middle(canvas()), ["add"]);
    else if (/^e$/i.test(key)) send(["join"]);
    else if (key === "Escape") send(["cancel"]);
    else if ((key === "F2" || (key === "Enter" && !event.shiftKey)) && node) rename(node);
    else return;
    take(event);
  });
  return settle;
}
