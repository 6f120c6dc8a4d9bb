// What every widget needs from the page around it: a link to Python, and its own keys.

const PATIENCE = 2500; // milliseconds
const RUN_AGAIN = "To bring it back, choose Run ▸ Run All Cells.";
const NOTICE = `position:relative;z-index:2;margin:0 0 6px;padding:6px 12px;border-left:5px solid #e69f00;
  background:#fff0b8;color:#22272e;font:var(--widget-type,14px)/1.4 system-ui,sans-serif`;

// `render` draws the widget. It is given `ask`, which sends a request to Python.
function hosted(render) {
  return {
    initialize: surviveSlowStart,
    render({ model, el }) {
      el.addEventListener("keydown", keepKey);
      return render({ model, el, ask: connect(model, el) });
    },
  };
}

// Python acknowledges every request at once, so silence means that it is busy or has gone.
function connect(model, el) {
  const notice = Object.assign(document.createElement("p"), { className: "ndttt-notice", role: "alert", hidden: true, style: NOTICE });
  const advice = model.advice ?? RUN_AGAIN;
  let silence;
  function say(words) {
    clearTimeout(silence);
    silence = null;
    Object.assign(notice, { textContent: words, hidden: !words });
    if (!words) return;
    // If the top of the widget has scrolled away, the notice comes down to where the reader is.
    const page = el.closest(".jp-WindowedPanel-outer")?.getBoundingClientRect().top ?? 0;
    const { top, height } = el.getBoundingClientRect();
    notice.style.top = `${Math.max(0, Math.min(page - top, height - notice.offsetHeight))}px`;
  }
  const gone = () => say(`This is disconnected from Python, which was restarted or shut down. ${advice}`);
  const late = () => say(`Python has not answered. If it is running other code, wait. Otherwise, this is disconnected. ${advice}`);
  el.append(notice);
  model.on("msg:custom", () => say(""));
  model.on("comm_live_update", gone);
  return (request, buffers = []) => {
    if (notice.hidden) silence ??= setTimeout(late, PATIENCE);
    try {
      model.send(request, undefined, buffers);
    } catch {
      gone();
    }
  };
}

// JupyterLab takes plain keys as commands, and some editing keys too. It gets only the keys that a widget has no use for.
function keepKey(event) {
  const { key, target } = event;
  const isHeld = event.ctrlKey || event.metaKey || event.altKey;
  const isEditing = target.matches("textarea, input") && /^([acvxyz]|Arrow.*|Home|End|Backspace|Delete|Control|Meta)$/i.test(key);
  const cell = target.closest(".jp-Cell");
  if (key === "Escape" && !event.defaultPrevented) {
    target.blur();
    cell?.focus({ preventScroll: true });
  } else if (isEditing || event.defaultPrevented || key === "Enter" || !(isHeld || /^F\d/.test(key))) {
    event.stopPropagation();
  }
  // Running the cell again would discard the widget's work, so Shift+Enter only goes on to the next cell.
  if (key === "Enter" && event.shiftKey && cell && !event.defaultPrevented && !target.matches("textarea")) {
    event.preventDefault();
    cell.nextElementSibling?.focus();
  }
}

// anywidget 0.11 gives a widget two seconds to load. On a page busier than that the widget is still
// drawn, but every later message from Python is dropped. If that has happened, this hands the
// messages straight to ipywidgets, and asks for the state that was missed.
function surviveSlowStart({ model }) {
  let inner; // ipywidgets' own model, which a change event reveals
  model.on("change:_probe", (owner) => (inner = owner));
  model.set("_probe", true);
  inner?._handle_comm_msg?.({ content: { data: {} } })?.catch(() => {
    const plain = Object.getPrototypeOf(Object.getPrototypeOf(inner));
    inner.comm.on_msg(plain._handle_comm_msg.bind(inner));
    inner.comm.send({ method: "request_state" }, {});
  });
}
