// JupyterLab gets every key that the widget has no use for, such as Ctrl+S and Shift+Enter.

const modified = (event) => event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
const take = (event) => (event.preventDefault(), event.stopPropagation());

// In a field or an editor, the notebook only gets the keys that save it and run a cell.
function isForEditor(event) {
  const { target, key } = event;
  const isEditor = target.closest(".ge-view")?.querySelector("[data-editor]");
  const isNotebooks = key === "Enter" ? modified(event) : key === "s" && modified(event);
  return Boolean(isEditor || target.matches(".ge-stage :is(input, select)")) && !isNotebooks;
}

// On a button or slider, Enter and the arrows would also move or edit the notebook's cell.
function keepKeys(event) {
  if (isForEditor(event)) return event.stopPropagation();
  if (modified(event)) return;
  const isArrow = event.key.startsWith("Arrow");
  if (event.target.matches(".ge-pane") && isArrow) return event.stopPropagation();
  if (!event.target.matches("button, .noUi-handle")) return;
  if (isArrow) take(event);
  else if (event.key === "Enter" || event.key === " ") event.stopPropagation();
}

// Notebook 7 acts on a key before it reaches the widget, unless its target has this attribute.
function claimKeys(event) {
  if (!event.target.matches?.(".ge-live *")) return;
  const isControl = event.target.matches("button, .noUi-handle, [data-node], .ge-pane");
  const isPlain = !modified(event) && /^(Arrow.*|Enter| |Backspace)$/.test(event.key);
  const ours = (isControl && isPlain) || isForEditor(event);
  event.target.toggleAttribute("data-lm-suppress-shortcuts", ours);
}
window.addEventListener("keydown", (window.geClaimKeys ??= claimKeys), true); // once for all views
