// Draws an anywidget in each element that has `data-widget`, and links it to the command that serves this page.

const socket = new WebSocket(`ws://${location.host}/widgets${location.search}`);
const models = new Map();

class Model {
  advice = "Run the command again, and use the page that it opens.";
  listeners = [];
  changes = {};

  constructor(element) {
    Object.assign(this, { element, id: element.dataset.widget });
    this.post({ method: "request_state" });
  }

  get = (name) => this.state[name];
  on = (name, listener) => this.listeners.push([name, listener]);
  off = (name, listener) => (this.listeners = this.listeners.filter((pair) => pair[0] !== name || pair[1] !== listener));
  tell = (name, ...values) => this.listeners.forEach(([wanted, listener]) => wanted === name && listener(...values));
  send = (content, _callbacks, buffers) => this.post({ method: "custom", content }, buffers);

  set(name, value) {
    this.state[name] = this.changes[name] = value;
    this.tell(`change:${name}`);
  }

  save_changes() {
    this.post({ method: "update", state: this.changes });
    this.changes = {};
  }

  post(data, buffers = []) {
    if (socket.readyState !== WebSocket.OPEN) return this.tell("comm_live_update");
    const encode = (buffer) => btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""));
    socket.send(JSON.stringify({ id: this.id, data, buffers: buffers.map(encode) }));
  }

  async hear({ method, state, content }) {
    if (method === "custom") this.tell("msg:custom", content);
    if (method !== "update" || !(this.state || state._esm)) return;
    const isNew = !this.state;
    const changed = Object.keys(state).filter((name) => JSON.stringify(state[name]) !== JSON.stringify(this.state?.[name]));
    this.state = { ...this.state, ...state };
    for (const name of changed) this.tell(`change:${name}`);
    if (!isNew) return;
    document.head.prepend(Object.assign(document.createElement("style"), { textContent: state._css ?? "" }));
    const module = await import(URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" })));
    module.default.render({ model: this, el: this.element });
  }
}

socket.onopen = () => {
  for (const element of document.querySelectorAll("[data-widget]")) {
    const { widget } = element.dataset;
    models.set(widget, [...(models.get(widget) ?? []), new Model(element)]);
  }
};
socket.onmessage = (message) => {
  const { id, data } = JSON.parse(message.data);
  models.get(id)?.forEach((model) => model.hear(data));
};
socket.onclose = () => [...models.values()].flat().forEach((model) => model.tell("comm_live_update"));
