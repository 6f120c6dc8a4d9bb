// The stepper's controls. `ask` sends a request to Python; a saved page has none, and needs none to step.

const PAGE = `
<div class="bar top">
  <span class="searches" role="group" aria-label="Algorithm">
    <button data-algorithm="minimax"></button><button data-algorithm="alphabeta"></button>
  </span>
  <label>Order <select class="order" aria-label="Move order"></select></label>
  <label><input type="checkbox" class="quiz"> Quiz me</label>
  <label><input type="checkbox" class="show-code"> Code</label>
  <span class="tally"></span>
</div>
<div class="main"><div class="tree"></div><div class="side"><div class="code"></div><div class="variables"></div></div></div>
<div class="say"><div class="sentence" aria-live="polite"></div><div class="choices"></div></div>
<div class="bar">
  <button data-do="first" title="Back to the start (Home)">Start</button>
  <button data-do="back" title="One step back (←)">← Back</button>
  <button data-do="next" class="primary" title="One step forward (→)">Step →</button>
  <button data-do="over" title="Search the next subtree in one go (↓); ↑ finishes this one">Step over ↓</button>
  <button data-do="cut" title="Run to the next cut, or the next question (C)"></button>
  <button data-do="play" title="Play or pause (Space)"></button>
  <select class="speed" aria-label="Speed"><option value="2500">slow</option><option value="900" selected>steady</option><option value="120">fast</option></select>
  <input type="range" class="slider" min="0" aria-label="Step">
  <button data-do="last" title="Jump to the result (End)">End</button>
</div>
<div class="notice" role="alert"></div>
<details class="more"><summary></summary>
  <form class="bar typed"><input class="start" aria-label="A board or a tree" spellcheck="false" maxlength="100000"
    placeholder="X.O/.X./..O or [[3, 12, 8], [2, 4, 6]]"><button>Search it</button><button type="button" data-do="save">Save as a web page</button></form>
  <form class="bar random"><label>Seed <input name="seed" type="number" value="1" required></label>
    <label>Plies <input name="depth" type="number" value="3" min="1" max="12" required></label>
    <label>Moves at each node <input name="branching" type="number" value="2" min="1" max="9" required></label><button>Random tree</button></form>
  <p>Click the tree, then use ← → to step, ↓ to step over a subtree, ↑ to finish the current one, C for the next cut, Space to play, Home and End,
    and 1, 2, 3 to answer the quiz. Click a node to jump to it. A dark label is an exact value, and a pale one with ≤ or ≥ is a bound.
    A stack of cards is a folded subtree, with its count of nodes. Cells are numbered from 1, in reading order.</p>
</details>`;
const KEYS = { ArrowRight: "next", ArrowLeft: "back", ArrowDown: "over", ArrowUp: "out", Home: "first", End: "last", c: "cut", C: "cut", " ": "play" };

class Stepper {
  constructor(parent, ask) {
    const root = (this.root = parent.appendChild(document.createElement("div")));
    Object.assign(root, { className: "ndttt-stepper", tabIndex: 0, innerHTML: PAGE });
    root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the keys
    this.ask = ask;
    this.tree = new TreeView(this.$(".tree"), (step) => this.jump(step));
    root.addEventListener("click", (event) => this.click(event.target.closest("button")));
    root.addEventListener("keydown", (event) => this.key(event));
    this.$(".slider").oninput = (event) => this.jump(+event.target.value);
    this.$(".order").onchange = (event) => this.choose({ order: event.target.value });
    this.$(".quiz").onchange = (event) => this.choose({ quiz: event.target.checked });
    this.$(".show-code").onchange = (event) => this.choose({ code: event.target.checked });
    this.submit(".typed", () => ({ ask: "start", text: this.$(".start").value }));
    this.submit(".random", (form) => ({ ask: "random", seed: +form.seed.value, depth: +form.depth.value, branching: +form.branching.value }));
    this.sizes = new ResizeObserver(() => requestAnimationFrame(() => this.replay && this.show()));
    this.sizes.observe(root);
  }

  $(selector) {
    return this.root.querySelector(selector);
  }

  submit(selector, message) {
    const form = this.$(selector);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.request(message(form));
    };
    form.onkeydown = (event) => {
      if (event.key !== "Enter" || !event.target.matches("input")) return;
      event.preventDefault(); // in JupyterLab, Enter alone does not submit a form
      form.requestSubmit();
    };
  }

  request(message) {
    const { algorithm, order, quiz, code } = this.state;
    if (message.ask !== "note") this.notice("Python is recording the search… (if nothing happens, run this cell again)");
    this.ask?.({ algorithm, order, quiz, code, ...message });
  }

  reply({ error, page }) {
    this.notice(error ?? "", Boolean(error));
    if (error) this.show();
    if (!page) return;
    const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: "search.html" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  notice(text, wrong = false) {
    this.$(".notice").textContent = text;
    this.$(".notice").classList.toggle("wrong", wrong);
  }

  load(json) {
    const before = this.state;
    const state = (this.state = JSON.parse(json));
    this.$(".start").value = state.text;
    this.$(".more").hidden = !state.edit;
    this.$("summary").textContent = this.ask ? "Another board or tree, saving, and the keys" : "The keys, and how to read the tree";
    for (const form of this.root.querySelectorAll("form")) form.hidden = !this.ask;
    if (before?.text !== state.text) this.replay = null;
    this.select();
  }

  choose(change) {
    const { algorithm, order } = { ...this.state, ...change };
    if (!this.state.searches[`${algorithm}/${order}`]) return this.request({ ask: "record", ...change });
    Object.assign(this.state, change);
    this.request({ ask: "note" });
    this.select();
  }

  // Begin the chosen search. One that had finished gives way to the other's finish, to compare them.
  select() {
    const { algorithm, order, searches, sources } = this.state;
    const search = `${algorithm}/${order}`;
    const same = this.replay && search === this.search;
    const finished = this.replay && this.step === this.replay.last && !this.state.quiz;
    this.search = search;
    this.replay = new Replay(this.state, searches[search].visits);
    this.words = new Words(this.replay);
    this.tree.load(this.replay, this.words);
    this.$(".code").innerHTML = sources[algorithm].map(codeLine).join("");
    this.$(".slider").max = this.replay.last;
    if (!same) this.answers = new Map();
    this.jump(same ? this.step : finished ? this.replay.last : 0);
  }

  click(button) {
    if (!button) return;
    const { algorithm, choice, do: action } = button.dataset;
    if (algorithm) this.choose({ algorithm });
    if (choice) this.answer(choice);
    if (action) this.act(action);
    if (choice || button.disabled) this.root.focus({ preventScroll: true });
  }

  key(event) {
    const typing = event.target.matches("select, form *, summary") || (event.key === " " && event.target.matches("button, [type=checkbox]"));
    const choice = this.question?.choices[event.key - 1];
    if (typing && event.key.startsWith("Arrow")) event.stopPropagation(); // or JupyterLab cancels it
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !(choice || KEYS[event.key])) return;
    event.preventDefault();
    event.stopPropagation();
    if (choice) this.answer(choice);
    else this.act(KEYS[event.key]);
    if (document.activeElement?.disabled || !this.root.contains(document.activeElement)) this.root.focus({ preventScroll: true });
  }

  act(action) {
    const { replay, step } = this;
    if (action === "save") return this.request({ ask: "page" });
    if (this.asked(this.now) && !["first", "back", "last"].includes(action)) return this.jump(step);
    if (action === "play") return this.timer ? this.jump(step) : this.play(step === replay.last ? 0 : step + 1);
    const question = () => replay.find(step, (now) => this.asked(now));
    const target = {
      first: () => 0,
      back: () => step - 1,
      next: () => step + 1,
      over: () => replay.over(step),
      out: () => replay.out(step),
      cut: () => (this.state.quiz ? question() : replay.root.cuts > this.now.cuts ? replay.nextCut(step) : step),
      last: () => replay.last,
    };
    this.jump(target[action]());
  }

  play(step) {
    const goesOn = step < this.replay.last && !this.asked(this.replay.at(step));
    this.timer = goesOn ? setTimeout(() => this.play(step + 1), +this.$(".speed").value) : null;
    this.step = step;
    this.feedback = null;
    this.show();
  }

  jump(step, feedback = null) {
    clearTimeout(this.timer);
    Object.assign(this, { timer: null, feedback, step: Math.max(0, Math.min(this.replay.last, step)) });
    this.show();
  }

  asked(now) {
    return this.state.quiz && !this.answers.has(now.step) ? this.words.question(now) : null;
  }

  answer(choice) {
    const { answer, reveal, why } = this.question;
    this.answers.set(this.step, choice === answer);
    this.jump(reveal, { right: choice === answer, answer, why });
  }

  show() {
    const { state, replay, step } = this;
    const now = (this.now = replay.at(step));
    this.question = this.feedback ? null : this.asked(now); // an answer is explained before the next question
    Object.assign(this.root.dataset, { step, kind: now.kind, path: now.frame.path.join("."), search: this.search });
    this.$(".side").hidden = !state.code;
    this.tree.show(now, state);
    this.showMenus();
    this.showTally();
    this.showCode();
    this.showWords();
    this.$(".slider").value = step;
    const [atEnd, waiting] = [step === replay.last, step === replay.last || Boolean(this.question)];
    const noCut = !state.quiz && now.cuts === replay.root.cuts;
    const off = { first: !step, back: !step, next: waiting, over: waiting, cut: waiting || noCut, play: Boolean(this.question), last: atEnd };
    for (const action in off) this.$(`[data-do=${action}]`).disabled = off[action];
    Object.assign(this.$("[data-do=cut]"), { textContent: state.quiz ? "Next question" : "Next cut", hidden: !state.quiz && !replay.prunes });
    this.$("[data-do=play]").textContent = this.timer ? "Pause" : "Play";
  }

  showMenus() {
    const { state } = this;
    const recorded = (algorithm, order) => state.searches[`${algorithm}/${order}`]?.nodes;
    const whole = recorded("minimax", state.order) ?? (state.order === state.ownOrder ? null : state.treeSize);
    for (const button of this.$(".searches").children) {
      const algorithm = button.dataset.algorithm;
      const nodes = algorithm === "minimax" ? whole : recorded(algorithm, state.order);
      const label = `<b>${algorithm === "minimax" ? "Minimax" : "Alpha-beta"}</b> ${nodes ? count(nodes, "node") : ""}`;
      if (button.innerHTML !== label) button.innerHTML = label;
      button.style.setProperty("--share", `${nodes && whole && state.compare ? (100 * nodes) / whole : 0}%`);
      button.setAttribute("aria-pressed", algorithm === state.algorithm);
      button.hidden = !state.compare && algorithm !== state.algorithm;
      button.disabled = !this.ask && !recorded(algorithm, state.order);
      button.title = button.disabled ? "This search was not saved in the page" : "";
    }
    const options = state.orders.map((order) => {
      const nodes = recorded(state.algorithm, order);
      const size = nodes && this.replay.prunes ? ` (${nodes.toLocaleString("en")})` : "";
      return `<option value="${safe(order)}"${nodes || this.ask ? "" : " disabled"}>${safe(order)}${size}</option>`;
    }).join("");
    if (options !== this.options) this.$(".order").innerHTML = this.options = options;
    this.$(".order").value = state.order;
    this.$(".quiz").checked = state.quiz;
    this.$(".show-code").checked = state.code;
  }

  // The count is given room for its longest text from the start, so that nothing moves as it grows.
  showTally() {
    const { prunes, root } = this.replay;
    const soFar = (nodes, cuts) => `so far: ${count(nodes, "node")}${prunes ? `, ${count(cuts, "cut")}` : ""}`;
    const right = [...this.answers.values()].filter(Boolean).length;
    const tally = this.$(".tally");
    tally.textContent = this.state.quiz ? `${right} of ${this.answers.size} right` : soFar(this.now.nodes, this.now.cuts);
    tally.dataset.longest = this.state.quiz ? "00 of 00 right" : soFar(root.nodes, Math.max(2, root.cuts)); // "0 cuts" outgrows "1 cut"
  }

  showCode() {
    const { kind, frame } = this.now;
    const [piece, related] = this.words.lines(this.now);
    for (const line of this.$(".code").children) {
      line.classList.toggle("lit", line.textContent.includes(piece) || (kind !== "enter" && Boolean(related) && line.textContent.includes(related)));
      line.classList.toggle("caller", kind === "enter" && Boolean(related) && line.textContent.includes(related));
    }
    const variables = { best: this.state.quiz ? null : frame.best, score: frame.score, alpha: frame.alpha, beta: frame.beta };
    this.$(".variables").innerHTML = `<span>turn <b>${frame.turn}</b></span>` + Object.entries(variables)
      .filter(([, value]) => value !== null && value !== undefined)
      .map(([name, value]) => `<span>${name} <b>${this.words.number(value)}</b></span>`).join("");
  }

  showWords() {
    const { question, feedback } = this;
    const verdict = !feedback ? "" : feedback.right ? "✔ Right. " : `✘ The answer is “${feedback.answer}”. `;
    const text = question ? question.text : this.words.sentence(this.now) + (feedback?.why ?? "");
    const choices = (question?.choices ?? []).map((choice) => `<button data-choice="${choice}">${choice}</button>`).join("");
    const said = `<b>${verdict}</b>${safe(text).replace(/ ([=≤]) /g, "&nbsp;$1&nbsp;")}`;
    if (said + choices !== this.said) [this.$(".sentence").innerHTML, this.$(".choices").innerHTML] = [said, choices];
    this.said = said + choices;
    this.$(".say").dataset.mood = question ? "question" : feedback ? (feedback.right ? "right" : "wrong") : this.now.kind;
  }

  close() {
    clearTimeout(this.timer);
    this.sizes.disconnect();
  }
}

function codeLine(line) {
  const [code, comment] = line.split(/(?=#)/);
  const marked = safe(code).replace(/\b(def|if|else|or|for|in|return|break)\b/g, "<b>$1</b>");
  return `<div class="${/^\s*log\./.test(line) ? "aside" : ""}">${marked}<i>${safe(comment ?? "")}</i></div>`;
}

function render({ model, el }) {
  const stepper = new Stepper(el, (message) => model.send(message));
  const listeners = { "change:_state": () => stepper.load(model.get("_state")), "msg:custom": (reply) => stepper.reply(reply) };
  for (const name in listeners) model.on(name, listeners[name]);
  stepper.load(model.get("_state"));
  return () => {
    for (const name in listeners) model.off(name, listeners[name]);
    stepper.close();
  };
}
