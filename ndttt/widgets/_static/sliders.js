// A row of sliders over a picture that Python redraws.

function render({ model, el }) {
  el.classList.add("ndttt-sliders");
  // JupyterLab would take the arrow keys for its own commands.
  el.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  const row = document.createElement("div");
  row.style.cssText = "display:flex;flex-wrap:wrap;gap:4px 28px;margin:4px 0 8px;font-size:1.15em";
  const picture = document.createElement("div");
  el.append(row, picture);

  for (const [name, [min, max, step]] of Object.entries(model.get("_ranges"))) {
    const label = document.createElement("label");
    const text = document.createElement("span");
    const slider = Object.assign(document.createElement("input"), { type: "range", name, min, max, step });
    label.style.cssText = "display:flex;align-items:center;gap:8px";
    text.style.minWidth = "4em";
    slider.style.cssText = "width:200px;accent-color:#0072b2";
    label.append(text, slider);
    row.append(label);

    const caption = () => (text.textContent = `${name} = ${slider.value}`);
    const follow = () => {
      slider.value = model.get("values")[name];
      caption();
    };
    slider.oninput = caption;
    // On release only: a plot takes too long to redraw for every step of a drag.
    slider.onchange = () => {
      model.set("values", { ...model.get("values"), [name]: Number(slider.value) });
      model.save_changes();
    };
    model.on("change:values", follow);
    follow();
  }

  const show = () => (picture.innerHTML = model.get("_html"));
  model.on("change:_html", show);
  show();
}
