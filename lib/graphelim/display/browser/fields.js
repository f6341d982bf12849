// The buttons and text fields in a frame, which fields.py writes. What is typed outlives the frame.

const PIECE = 3 * 2 ** 20; // of a file, since Jupyter drops the connection on a message of 10 MiB
const PAUSE = 900; // milliseconds
const TYPED = "input[data-key]:not([type=file])";

const withKey = (root, key) => all(root, "[data-key]").find((x) => x.dataset.key === key);
const keyOf = (element) => JSON.parse(element.dataset.key);
const pathTo = (x, root) => (x === root ? [x] : [x, ...pathTo(x.parentElement, root)]);
const choose = (input) => (input?.focus(), input?.select());

// Puts a new frame around the field in use, which would lose its caret and a phone's keyboard if
// it left the page. The paths lead from that field and from its successor to their frames.
function graft(oldPath, newPath) {
  oldPath.forEach((old, i) => {
    const fresh = newPath[i];
    for (const { name } of [...old.attributes])
      fresh.hasAttribute(name) || old.removeAttribute(name);
    for (const { name, value } of fresh.attributes)
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    if (!i) return old.replaceChildren(...fresh.childNodes);
    const [kept, parts] = [oldPath[i - 1], [...fresh.childNodes]];
    for (const part of [...old.childNodes]) part === kept || part.remove();
    const at = parts.indexOf(newPath[i - 1]);
    kept.before(...parts.slice(0, at));
    kept.after(...parts.slice(at + 1));
  });
}

function replaceFrame(stage, html) {
  const frame = Object.assign(document.createElement("div"), { innerHTML: html });
  const active = stage.contains(document.activeElement) ? document.activeElement : null;
  const twin = active?.dataset.key && withKey(frame, active.dataset.key);
  const scrolled = all(stage, "[data-scroll]").map((x) => [x.dataset, x.scrollLeft, x.scrollTop]);
  const paths = twin && active.matches("input, select") && pathTo(active, stage.firstChild);
  if (paths && paths.length === pathTo(twin, frame).length) graft(paths, pathTo(twin, frame));
  else stage.replaceChildren(frame);
  for (const [{ scroll }, x, y] of scrolled)
    stage.querySelector(`[data-scroll="${scroll}"]`)?.scrollTo(x, y);
  // The focus stays in the widget, or the next keys would be the notebook's commands.
  if (active && !active.isConnected)
    (twin || stage.querySelector("[data-home]") || stage).focus({ preventScroll: true });
}

// After Enter. In a row that sums to 1, the entry that fills itself in is passed over, as is the
// same column of the next row. It is the only blank, or else the one that Draft.with_entry clears.
function nextCell(cell, stage) {
  const [cells, row] = [all(stage, "[data-cell]"), all(cell.closest("tr"), "[data-cell]")];
  const blanks = row.filter((x) => !x.value.trim());
  const [only, more] = blanks.length
    ? blanks
    : [row.length > 2 ? row.at(-1) : row.find((x) => x !== cell)];
  const passed = cell.closest("[data-sums]") && !more && only !== cell && only;
  const [next, after] = cells.slice(cells.indexOf(cell) + 1).filter((x) => x !== passed);
  return passed === row[0] && !row.includes(next) ? (after ?? next) : next;
}

async function sendFiles(files, limit, send) {
  const isEvidence = (file) => /\.evid(\.(gz|xz|bz2))?$/i.test(file.name);
  for (const [i, file] of files.sort((a, b) => isEvidence(a) - isEvidence(b)).entries()) {
    const length = file.size > limit ? 0 : file.size; // Python writes the error message
    for (let at = 0; at === 0 || at < length; at += PIECE) {
      const reader = new FileReader();
      reader.readAsDataURL(file.slice(at, Math.min(at + PIECE, length)));
      await new Promise((onloadend) => Object.assign(reader, { onloadend }));
      send(["file", file.name, file.size, at, i === 0], reader.result?.split(",")[1] ?? "");
    }
  }
}

// `site` is the address of the book. The live course is within it, and a notebook server is not.
async function copyLink(input, site = location.href.match(/^([^?#]*\/)live\/lab\//)?.[1] ?? "") {
  input.value = site + input.dataset.link;
  choose(input);
  const copied = await navigator.clipboard?.writeText(input.value).then(
    () => true,
    () => false,
  );
  const rest = site ? "" : " Put the address of your course's site before it.";
  input.nextSibling.textContent = (copied ? "Copied." : "Copy this link.") + rest;
}

// `act` reports a key. `unanswered` lists the reports that the frame does not show yet.
function fields(stage, act, unanswered, site) {
  let typing, pressed; // the field whose text has not been reported, and the key under the pointer

  let pause;

  function report(input, how = "") {
    typing = null;
    act(keyOf(input), input.value, how);
  }
  const commit = () => typing && report(typing);
  const send = (...what) => (commit(), act(...what));
  const pressable = (event) => event.target.closest("button[data-key], g[data-key][data-press]");
  const press = (x) => x && x.ariaDisabled !== "true" && send(keyOf(x));

  stage.addEventListener("input", ({ target }) => {
    if (target.matches("select")) send(keyOf(target), target.value);
    else if (target.matches("[data-eager]")) report(target);
    else if (target.matches(TYPED)) typing = target;
    // A number is saved after a pause. It stays `typing`, so that its text is left as it is.
    clearTimeout(pause);
    if (typing?.matches("[data-cell]") && /\d%?$/.test(target.value))
      pause = setTimeout(() => typing === target && act(keyOf(target), target.value), PAUSE);
  });
  stage.addEventListener("focusout", commit);
  stage.addEventListener("paste", (event) => {
    const [input, text] = [event.target, event.clipboardData.getData("text/plain")];
    if (!input.matches("[data-cell], [data-lines]") || !/[\t\n]/.test(text.trim())) return;
    take(event);
    typing = null;
    act(keyOf(input), text, "paste");
  });
  // A new frame may replace a button between the press and the release, and then no click comes.
  stage.addEventListener("pointerdown", (event) => {
    pressed = event.button === 0 && pressable(event)?.dataset.key;
  });
  stage.addEventListener("pointerup", (event) => {
    if (pressed && pressable(event)?.dataset.key === pressed) press(pressable(event));
    pressed = null;
  });
  // The first click on a number selects it, as in a spreadsheet, so that typing replaces it.
  let entered;
  stage.addEventListener("pointerdown", ({ target }) => {
    entered = target.matches("[data-cell]") && target !== document.activeElement && target;
  });
  stage.addEventListener("click", ({ target }) => target === entered && !typing && target.select());
  stage.addEventListener("click", (event) => event.detail === 0 && press(pressable(event)));
  stage.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (key.toLowerCase().match(/^[zy]$/) && (event.ctrlKey || event.metaKey)) {
      if (typing || !stage.querySelector("[data-editor]")) return;
      take(event);
      return act([key.toLowerCase() === "y" || event.shiftKey ? "redo" : "undo"]);
    }
    if (!target.matches(TYPED) || modified(event) || event.isComposing) return;
    const step = target.matches("[data-cell]") && { ArrowUp: -1, ArrowDown: 1 }[key];
    if (key === "Enter") {
      if (typing || target.matches("[data-eager]")) report(target, "enter");
      if (target.dataset.cell === "advance") choose(nextCell(target, stage));
    } else if (step) {
      const row = target.closest("tr");
      const other = row.parentElement.rows[row.sectionRowIndex + step];
      choose(other?.cells[target.closest("td").cellIndex]?.querySelector("input"));
    } else if (key === "Escape") [typing, target.value] = [null, target.defaultValue];
    else return;
    take(event);
  });

  return {
    send,
    commit,
    // Each field shows the frame's text, unless Python has yet to see what was typed there.
    update(isReply) {
      const waiting = new Map(unanswered().map((x) => [JSON.stringify(x.key), x]));
      for (const input of all(stage, TYPED)) {
        const sent = waiting.size && waiting.get(JSON.stringify(keyOf(input)));
        const text = sent && sent.how !== "paste" ? sent.text : input.defaultValue;
        if (input === typing || input.value === text) continue;
        const isChosen = input.selectionEnd - input.selectionStart === input.value.length;
        input.value = text;
        if (isChosen && input === document.activeElement) input.select();
      }
      for (const menu of waiting.size ? [] : all(stage, "select"))
        menu.selectedIndex = [...menu.options].findIndex((x) => x.defaultSelected);
      for (const input of all(stage, "input[type=file]"))
        input.onchange = () =>
          sendFiles([...input.files], input.dataset.limit, send).then(() => (input.value = ""));
      for (const x of isReply ? all(stage, "[data-auto]") : []) {
        if (x.dataset.auto === "copy") copyLink(x, site);
        else if (x.dataset.auto === "click") x.click();
        else if (!typing) (x.focus(), x.select?.());
        delete x.dataset.auto;
      }
    },
  };
}
