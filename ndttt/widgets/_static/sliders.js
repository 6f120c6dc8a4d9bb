// A row of sliders over a picture that Python redraws.

function render({ model, el, ask }) {
  el.classList.add("ndttt-sliders");
  const row = document.createElement("div");
  row.style.cssText = "display:flex;flex-wrap:wrap;gap:4px 28px;margin:4px 0 8px;font-size:1.15em";
  const picture = document.createElement("div");
  el.append(row, picture);

  // A picture is faded while it belongs to other values than the sliders show.
  function fade() {
    const isCurrent = [...row.querySelectorAll("input")].every(({ name, value }) => model.get("_drawn")[name] === Number(value));
    picture.style.opacity = isCurrent ? 1 : 0.3;
  }

  for (const [name, [min, max, step]] of Object.entries(model.get("_ranges"))) {
    const label = document.createElement("label");
    const text = document.createElement("span");
    const slider = Object.assign(document.createElement("input"), { type: "range", name, min, max, step });
    label.style.cssText = "display:flex;align-items:center;gap:8px;max-width:100%";
    text.style.minWidth = "4em";
    slider.style.cssText = "width:200px;min-width:0;accent-color:#0072b2";
    label.append(text, slider);
    row.append(label);

    const caption = () => {
      text.textContent = `${name} = ${slider.value}`;
      fade();
    };
    const follow = () => {
      slider.value = model.get("values")[name];
      caption();
    };
    slider.oninput = caption;
    // On release only: a plot takes too long to redraw for every step of a drag.
    slider.onchange = () => {
      ask({});
      model.set("values", { ...model.get("values"), [name]: Number(slider.value) });
      model.save_changes();
    };
    model.on("change:values", follow);
    follow();
  }

  const show = () => (picture.innerHTML = model.get("_html"));
  model.on("change:_html", show);
  model.on("change:_drawn", fade);
  show();
}
