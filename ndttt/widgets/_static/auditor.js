// A box to paste into or drop a file on. Python does the reading, and sends back the report.

const FIELD = `background:var(--jp-layout-color1,#fff);color:var(--jp-ui-font-color1,#222);
  border:1px solid var(--jp-border-color1,#aab2bd);border-radius:4px;padding:4px 8px`;

const FORM = `
  <textarea rows="7" wrap="off" spellcheck="false" aria-label="A table or a formula"
    placeholder="Paste a table, or type a formula in n and d on one line."
    style="${FIELD};width:min(100%,680px);box-sizing:border-box;font-family:monospace"></textarea>
  <div style="display:flex;flex-wrap:wrap;align-items:center;gap:6px 16px;margin:6px 0 10px">
    <label>Or upload <input type="file"></label>
    <label>Rows are <select style="${FIELD}">
      <option value="">as the table says</option><option>d</option><option>n</option><option>m</option>
    </select></label>
    <label hidden>Sheet <input name="sheet" size="10" placeholder="the first" style="${FIELD}"></label>
  </div>
  <div class="report jp-RenderedHTMLCommon" aria-live="polite"></div>`;

function render({ model, el }) {
  el.classList.add("ndttt-auditor");
  // JupyterLab would take the arrow keys for its own commands.
  el.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  el.innerHTML = FORM;
  const [box, picker, rows, sheet, report] = ["textarea", "[type=file]", "select", "[name=sheet]", ".report"]
    .map((selector) => el.querySelector(selector));
  let timer;

  async function check() {
    clearTimeout(timer);
    const file = picker.files[0];
    const isWorkbook = /\.xls[xm]$/i.test(file?.name ?? "");
    sheet.parentElement.hidden = !isWorkbook;
    if ((file ?? new Blob([box.value])).size > model.get("_limit")) {
      const megabytes = model.get("_limit") / 1e6;
      report.textContent = `This box takes at most ${megabytes} MB; give the file's path to audit() instead.`;
      return;
    }
    const options = { rows: rows.value, sheet: isWorkbook ? sheet.value : "" };
    if (file) model.send(options, undefined, [await file.arrayBuffer()]);
    else model.send({ ...options, text: box.value });
    show();
  }

  const show = () => (report.innerHTML = model.get("_html"));
  box.value = model.get("_text");
  box.oninput = () => {
    picker.value = "";
    clearTimeout(timer);
    timer = setTimeout(check, 400);
  };
  picker.onclick = () => (picker.value = ""); // so that a corrected file can be chosen again
  picker.onchange = () => {
    box.value = sheet.value = "";
    check();
  };
  rows.onchange = sheet.onchange = check;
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
  model.on("change:_html", show);
  show();
}
