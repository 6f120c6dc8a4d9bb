// A box to paste into or drop a file on. Python does the reading, and sends back the report.

const FIELD = `background:var(--jp-layout-color1,#fff);color:var(--jp-ui-font-color1,#222);
  border:1px solid var(--jp-border-color1,#aab2bd);border-radius:4px;padding:4px 8px`;

const FORM = `
  <textarea rows="7" wrap="off" spellcheck="false" aria-label="A table or a formula"
    placeholder="Paste a table, or type a formula in n and d on one line."
    style="${FIELD};width:min(100%,680px);box-sizing:border-box;font-family:monospace"></textarea>
  <div style="display:flex;flex-wrap:wrap;align-items:center;gap:6px 16px;margin:6px 0 10px">
    <label style="max-width:100%">Or upload <input type="file" style="max-width:100%"></label>
    <label>Rows are <select style="${FIELD}">
      <option value="">as the table says</option><option>d</option><option>n</option><option>m</option>
    </select></label>
    <label hidden>Sheet <input name="sheet" size="10" placeholder="the first" style="${FIELD}"></label>
  </div>
  <div class="source" style="overflow-wrap:anywhere"></div>
  <div class="report jp-RenderedHTMLCommon" aria-live="polite"></div>`;

function render({ model, el, ask }) {
  el.classList.add("ndttt-auditor");
  el.insertAdjacentHTML("beforeend", FORM);
  const [box, picker, rows, sheet, source, report] = ["textarea", "[type=file]", "select", "[name=sheet]", ".source", ".report"]
    .map((selector) => el.querySelector(selector));
  let file, timer, awaited; // `awaited` names the latest edit, until its report has come

  // The old report goes at once. Its room stays, so that the page does not jump at each key.
  function edited(delay) {
    const ticket = (awaited = Math.random());
    report.style.minHeight = `${report.offsetHeight}px`;
    report.textContent = "This has not been checked yet.";
    describe(file?.name ?? "");
    clearTimeout(timer);
    timer = setTimeout(() => check(ticket), delay);
  }

  async function check(ticket) {
    if ((file ?? new Blob([box.value])).size > model.get("_limit")) {
      report.textContent = `This box takes at most ${model.get("_limit") / 1e6} MB; give the file's path to audit() instead.`;
      return;
    }
    const request = { ticket, text: box.value, file: file?.name ?? "", rows: rows.value, sheet: sheet.value };
    try {
      ask(request, file ? [await file.arrayBuffer()] : []);
    } catch {
      report.textContent = "The file has changed or moved since you chose it. Choose it again.";
    }
  }

  function describe(name) {
    source.textContent = name && `This report is about ${name}.`;
    sheet.parentElement.hidden = !/\.xls[xm]$/i.test(name);
  }

  function show() {
    const state = model.get("_state");
    if (awaited && awaited !== state.ticket) return;
    if (!awaited) [file, box.value, rows.value, sheet.value] = [undefined, state.text, state.rows, state.sheet];
    awaited = null;
    describe(state.file);
    report.innerHTML = state.report;
    report.style.minHeight = "";
  }

  box.oninput = () => {
    [file, picker.value, sheet.value] = [undefined, "", ""];
    edited(400);
  };
  picker.onclick = () => (picker.value = ""); // so that a corrected file can be chosen again
  picker.onchange = () => {
    if (!picker.files.length) return;
    [file, box.value, sheet.value] = [picker.files[0], "", ""];
    edited(0);
  };
  rows.onchange = () => edited(0);
  sheet.oninput = () => edited(600);
  box.ondragover = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  box.ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    picker.files = event.dataTransfer.files;
    picker.onchange();
  };
  model.on("change:_state", show);
  show();
}
