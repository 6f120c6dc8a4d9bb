// The board as flat slices. Three stacked drawings keep a click cheap on thousands of cells:
// the cells (drawn once), what is on them, and what the pointer lights.

const PAD = 0.12;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Slices {
  // `on` has point(cell or null) and choose(cell).
  constructor(box, plan, name, on) {
    Object.assign(this, { box, plan, on, cursor: 0, notes: new Map() });
    [this.columns, this.rows = 1] = box.shape;
    this.id = `ndttt-${Math.random().toString(36).slice(2)}`;
    this.element = document.createElement("div");
    this.element.className = "slices";
    const rulers = box.shape.length === 2 && box.count > 25 && plan.size >= 16;
    const edge = PAD + (rulers ? 1.5 * plan.em : 0);
    const [width, height] = [plan.width + PAD + edge, plan.height + PAD + edge];
    const view = `viewBox="${-edge} ${-edge} ${width} ${height}"`;
    this.element.style.width = `${Math.round(width * plan.size)}px`;
    this.element.innerHTML = `
      <svg class="cells" ${view} role="grid" tabindex="0" aria-label="The ${name} board. Arrow keys move, Enter plays.">
        ${this.cellsSvg()}<g aria-hidden="true">${this.labelsSvg(rulers)}</g></svg>
      <svg class="marks" ${view} aria-hidden="true"></svg>
      <svg class="light" ${view} aria-hidden="true"></svg>`;
    [this.grid, this.marks, this.lights] = this.element.children;
    this.cells = this.grid.querySelectorAll("[data-cell]");
    this.listen();
  }

  centre(cell) {
    const [left, top] = this.plan.origins[Math.floor(cell / (this.columns * this.rows))];
    return [left + (cell % this.columns) + 0.5, top + (Math.floor(cell / this.columns) % this.rows) + 0.5];
  }

  tile(cell, attributes) {
    const [x, y] = this.centre(cell);
    const corner = this.plan.size >= 12 ? 'rx=".11"' : "";
    return `<rect x="${round(x - 0.465)}" y="${round(y - 0.465)}" width=".93" height=".93" ${corner} ${attributes}/>`;
  }

  label(cell, note = "free") {
    return `cell ${cell + 1} at ${this.box.coordinates(cell).join(",")}: ${note}`;
  }

  cellsSvg() {
    let svg = "";
    for (let first = 0; first < this.box.count; first += this.columns) {
      svg += '<g role="row">';
      for (let cell = first; cell < first + this.columns; cell++) {
        svg += this.tile(cell, `role="gridcell" data-cell="${cell + 1}" aria-label="${this.label(cell)}"`);
      }
      svg += "</g>";
    }
    return svg;
  }

  labelsSvg(rulers) {
    const { em, labels } = this.plan;
    const ruler = (count, place) =>
      Array.from({ length: rulers ? count : 0 }, (_, i) => [i, ...place(i + 0.5)]);
    return [...labels, ...ruler(this.columns, (x) => [x, -0.8 * em]), ...ruler(this.rows, (y) => [-0.8 * em, y])]
      .map(([text, x, y]) => textSvg(text, [x, y], em, "quiet"))
      .join("");
  }

  listen() {
    watchCells(this.grid, this.on, (cell) => (this.cursor = cell));
    this.grid.addEventListener("focus", () => this.grid.matches(":focus-visible") && this.moveTo(this.cursor));
    this.grid.addEventListener("blur", () => this.on.point(null));
    this.grid.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
      const area = this.columns * this.rows;
      const jumps = { PageUp: this.cursor - area, PageDown: this.cursor + area, Home: 0, End: this.box.count - 1 };
      if (event.key in ARROWS) this.moveTo(this.neighbour(...ARROWS[event.key]));
      else if (event.key in jumps) this.moveTo(jumps[event.key]);
      else if (event.key === "Enter" || event.key === " ") this.on.choose(this.cursor);
      else return;
      event.preventDefault();
    });
  }

  // The nearest cell in a direction on the page, which may be in the next slice.
  neighbour(right, down) {
    const [x, y] = this.centre(this.cursor);
    let [best, nearest] = [this.cursor, Infinity];
    for (let cell = 0; cell < this.box.count; cell++) {
      const [u, v] = this.centre(cell);
      const [ahead, aside] = [(u - x) * right + (v - y) * down, (u - x) * down + (v - y) * right];
      if (ahead > 0.5 && ahead < nearest && Math.abs(aside) < 0.5) [best, nearest] = [cell, ahead];
    }
    return best;
  }

  moveTo(cell) {
    if (!this.cells[cell]) return;
    this.cursor = cell;
    this.cells[cell].id = `${this.id}-${cell}`;
    this.grid.setAttribute("aria-activedescendant", this.cells[cell].id);
    this.cells[cell].scrollIntoView({ block: "nearest", inline: "nearest" });
    this.on.point(cell);
  }

  paint(look) {
    const { stones, line, lines, heat, verdicts, threats, hint, last, fresh, numbers, winner } = look;
    const centres = (cells) => cells.map((cell) => this.centre(cell));
    const parts = [];
    const written = new Set([...stones.keys(), ...verdicts.keys(), ...heat.keys()]);
    const legible = this.plan.size >= 16;
    if (!verdicts.size) parts.push(...this.heatSvg(heat, legible));
    for (const [cell, verdict] of verdicts) {
      parts.push(this.tile(cell, `class="${verdict[1]}"`), legible ? this.verdictSvg(cell, verdict) : "");
    }
    if (last !== undefined) parts.push(this.tile(last, `class="last ${stones.get(last)}"`));
    lines.forEach((cells, index) => {
      const colour = lineColour(index);
      parts.push(strokeSvg(centres(cells), "drawn", `stroke:${colour}`));
      for (const [x, y] of centres(cells)) parts.push(`<circle cx="${x}" cy="${y}" r=".13" fill="${colour}"/>`);
    });
    for (const [cell, sides] of threats) {
      for (const side of sides) {
        parts.push(this.tile(cell, `class="threat ${side}"`));
        if (!written.has(cell)) parts.push(stoneSvg(side, this.centre(cell), 0.5));
      }
      written.add(cell);
    }
    if (numbers && legible) {
      for (let cell = 0; cell < this.box.count; cell++) {
        if (!written.has(cell)) parts.push(this.numberSvg(cell, String(cell + 1), "quiet"));
      }
    }
    if (hint !== undefined) parts.push(this.tile(hint, 'class="hint"'));
    const won = new Set(line);
    const scale = Math.max(1, 12 / this.plan.size); // a stone may outgrow a tiny cell, to be seen
    const stone = ([cell, side]) =>
      stoneSvg(side, this.centre(cell), won.has(cell) ? 1 : scale, won.has(cell) ? "won" : winner ? "beaten" : cell === last && fresh ? "fresh" : "");
    parts.push(...[...stones].filter(([cell]) => !won.has(cell)).map(stone));
    if (winner) {
      const width = Math.max(0.14, 4 / this.plan.size);
      parts.push(strokeSvg(centres(line), `winning ${winner}`, `stroke-width:${width}`));
      parts.push(...line.map((cell) => this.tile(cell, `class="won ${winner}"`) + stone([cell, winner])));
    }
    const isText = (part) => part.startsWith("<text"); // words go on top
    this.marks.innerHTML = [...parts.filter((part) => !isText(part)), ...parts.filter(isText)].join("");
    this.relabel(look.notes);
  }

  heatSvg(heat, legible) {
    const values = [...heat.values()];
    const [low, high] = [values.reduce((a, b) => Math.min(a, b), 0), values.reduce((a, b) => Math.max(a, b), 0)];
    return [...heat].flatMap(([cell, value]) => {
      const shade = this.tile(cell, `class="heat" style="--share:${round((value - low) / (high - low || 1))}"`);
      return [shade, legible ? this.numberSvg(cell, heatWords(value)) : ""];
    });
  }

  numberSvg(cell, text, kind) {
    return textSvg(text, this.centre(cell), Math.min(0.46, Math.max(0.26, 20 / this.plan.size), 1.25 / text.length), kind);
  }

  verdictSvg(cell, [, outcome, plies, exact]) {
    const [x, y] = this.centre(cell);
    const count = plies === null ? "" : `${exact ? "" : "≤"}${plies}`;
    const letter = outcome[0].toUpperCase();
    if (this.plan.size < 26 || (!count && this.plan.size < 60)) return this.numberSvg(cell, letter, "strong");
    if (this.plan.size < 60) return textSvg(letter, [x, y - 0.2], 0.36, "strong") + textSvg(count, [x, y + 0.2], Math.min(0.34, 1 / count.length));
    return textSvg(outcome, [x, y - 0.1], 0.22, "strong") + textSvg(count && `in ${count}`, [x, y + 0.15], 0.17);
  }

  relabel(notes) {
    for (const cell of new Set([...this.notes.keys(), ...notes.keys()])) {
      if (this.notes.get(cell) !== notes.get(cell)) {
        this.cells[cell].setAttribute("aria-label", this.label(cell, notes.get(cell)));
      }
    }
    this.notes = notes;
  }

  // `rays` are the lines through the cell, as {cells, colour, blocked}; `ghost` is a side or null.
  light(cell, rays, ghost) {
    const crowded = rays.length > 20;
    const parts = rays.map(({ cells, colour, blocked }) => {
      const points = cells.map((other) => this.centre(other));
      if (blocked) return strokeSvg(points, "ray blocked", "");
      const others = cells.filter((other) => other !== cell);
      const tiles = others.map((other) => this.tile(other, `class="lit" style="fill:${colour}"`));
      return tiles.join("") + strokeSvg(points, `ray ${crowded ? "thin" : ""}`, `stroke:${colour}`);
    });
    if (cell !== null) parts.push(this.tile(cell, 'class="pointed"'));
    if (cell !== null && ghost) parts.push(stoneSvg(ghost, this.centre(cell), 1, "ghost"));
    this.lights.innerHTML = parts.join("");
  }
}

function heatWords(value) {
  if (Math.abs(value) >= 1e5) return value.toExponential(0).replace("+", "");
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

// Report the cell under the pointer, and the one clicked or tapped.
function watchCells(svg, on, remember = () => {}) {
  const cellOf = (event) => (event.target.dataset?.cell ? event.target.dataset.cell - 1 : null);
  let touch = false;
  svg.addEventListener("pointerdown", (event) => (touch = event.pointerType === "touch"));
  svg.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch" && cellOf(event) !== null) on.point(cellOf(event));
  });
  svg.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && on.point(null));
  svg.addEventListener("click", (event) => {
    if (cellOf(event) === null) return;
    remember(cellOf(event));
    on.choose(cellOf(event), touch);
  });
}
