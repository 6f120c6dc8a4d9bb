// A three-dimensional board as a stack of trays that can be turned.

class Cube {
  constructor(box, camera, height, on) {
    Object.assign(this, { box, camera, yaw: camera.yaw, pitch: camera.pitch, lit: [null, [], null] });
    const [columns, rows, layers] = box.shape;
    this.side = Math.max(columns, rows);
    this.element = document.createElement("div");
    this.element.className = "cube";
    // Wide and tall enough for the trays however they are turned.
    const across = 1.12 * Math.hypot(columns, rows) + 0.6;
    const down = Math.hypot((layers - 1) * camera.spacing * this.side, 0.86 * across) * 1.04;
    this.em = (12 * down) / height;
    this.element.style.width = `${Math.round((height * across) / down)}px`;
    this.element.innerHTML = `<svg viewBox="${-across / 2} ${-down / 2} ${across} ${down}" tabindex="0" role="img"
      aria-label="The board in 3D. Drag it, or use the arrow keys, to turn it."><g></g><g class="light"></g></svg>
      <small>drag to turn</small>`;
    this.svg = this.element.firstChild;
    this.listen(on);
  }

  listen(on) {
    let drag = null;
    const svg = this.svg;
    watchCells(svg, {
      point: (cell) => drag?.moved || on.point(cell),
      choose: (cell, touch) => on.choose(cell, touch),
    });
    svg.addEventListener("pointerdown", (event) => (drag = { x: event.clientX, y: event.clientY }));
    svg.addEventListener("pointermove", (event) => {
      if (!drag || !event.buttons) return;
      const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
      if (!drag.moved && Math.hypot(right, down) < 5) return;
      svg.setPointerCapture(event.pointerId); // also keeps the drag's end from clicking a cell
      drag = { x: event.clientX, y: event.clientY, moved: true };
      this.turn(right / 90, down / 90);
    });
    svg.addEventListener("lostpointercapture", (event) => event.target === svg && (drag = null));
    svg.addEventListener("pointerup", () => (drag = null));
    svg.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      this.turn(...ARROWS[event.key].map((step) => step / 8));
      event.preventDefault();
    });
  }

  turn(right, down) {
    this.yaw -= right;
    this.pitch = Math.max(-1.5, Math.min(1.5, this.pitch + down));
    this.paint(this.look);
    this.light(...this.lit);
  }

  // [across, down, scale]: nearer things are larger.
  project(point) {
    const { shape } = this.box;
    let [x, y, z] = point.map((at, axis) => at - (shape[axis] - 1) / 2);
    z *= this.camera.spacing * this.side;
    const across = x * Math.cos(this.yaw) - y * Math.sin(this.yaw);
    const flat = x * Math.sin(this.yaw) + y * Math.cos(this.yaw);
    const down = z * Math.cos(this.pitch) + flat * Math.sin(this.pitch);
    const near = flat * Math.cos(this.pitch) - z * Math.sin(this.pitch);
    const distance = this.camera.distance * this.side * Math.max(1, shape[2] / 4);
    const scale = distance / (distance - near);
    return [across * scale, down * scale, scale];
  }

  centre(cell) {
    return this.project(this.box.coordinates(cell));
  }

  tile(cell, attributes) {
    const [x, y, z] = this.box.coordinates(cell);
    const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([i, j]) =>
      this.project([x + 0.46 * i, y + 0.46 * j, z]).slice(0, 2).map(round).join(","),
    );
    return `<polygon points="${corners.join(" ")}" ${attributes}/>`;
  }

  stone(cell, side, extra) {
    const centre = this.centre(cell);
    return stoneSvg(side, centre, 0.78 * centre[2], extra);
  }

  paint(look) {
    this.look = look;
    const { stones, line, lines, verdicts, threats, hint, last, winner } = look;
    const [columns, rows, layers] = this.box.shape;
    const won = new Set(line);
    const parts = [];
    for (let layer = 0; layer < layers; layer++) {
      const z = this.pitch > 0 ? layers - 1 - layer : layer; // the farthest tray first
      const cells = Array.from({ length: columns * rows }, (_, i) => z * columns * rows + i);
      for (const cell of cells) {
        const kinds = [
          verdicts.get(cell)?.[1],
          cell === last && `last ${stones.get(cell)}`,
          threats.has(cell) && `threat ${threats.get(cell)[0]}`,
          cell === hint && "hint",
          won.has(cell) && `tinted ${winner}`,
        ];
        parts.push(this.tile(cell, `data-cell="${cell + 1}"`));
        parts.push(...kinds.filter(Boolean).map((kind) => this.tile(cell, `class="${kind}"`)));
      }
      for (const cell of cells.filter((cell) => stones.has(cell))) {
        parts.push(this.stone(cell, stones.get(cell), winner && !won.has(cell) ? "beaten" : ""));
      }
      parts.push(textSvg(`z=${z}`, this.project([-0.95, -0.75, z]), this.em, "quiet"));
    }
    const path = (cells) => cells.map((cell) => this.centre(cell));
    parts.push(...lines.map((cells, i) => strokeSvg(path(cells), "drawn", `stroke:${lineColour(i)}`)));
    if (winner) parts.push(strokeSvg(path(line), `winning ${winner}`, "stroke-width:.11"));
    this.svg.firstChild.innerHTML = parts.join("");
  }

  light(cell, rays, ghost) {
    this.lit = [cell, rays, ghost];
    const parts = rays.map(({ cells, colour, blocked }) => {
      const points = cells.map((other) => this.centre(other));
      return blocked ? strokeSvg(points, "ray blocked", "") : strokeSvg(points, "ray", `stroke:${colour}`);
    });
    if (cell !== null) parts.push(this.tile(cell, 'class="pointed"'));
    if (cell !== null && ghost) parts.push(this.stone(cell, ghost, "ghost"));
    this.svg.lastChild.innerHTML = parts.join("");
  }
}
