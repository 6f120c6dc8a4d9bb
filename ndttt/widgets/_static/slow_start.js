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
