// What the stepper says: a sentence for each step, the quiz's questions, and the lines of code to light.

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const safe = (text) => String(text).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
const SIDES = {
  X: { other: "O", wants: "highest", better: "higher", bound: "α", key: "alpha", against: "beta", moves: "rises" },
  O: { other: "X", wants: "lowest", better: "lower", bound: "β", key: "beta", against: "alpha", moves: "falls" },
};

class Words {
  constructor(replay) {
    this.replay = replay;
    this.state = replay.state;
  }

  number(value) {
    const size = Math.abs(value);
    const digits = size === Infinity ? "∞" : Number.isInteger(size) ? size : +size.toPrecision(4);
    return (value < 0 ? "−" : value > 0 && (this.state.board || size === Infinity) ? "+" : "") + digits;
  }

  window({ alpha, beta }) {
    return `α = ${this.number(alpha)} and β = ${this.number(beta)}`;
  }

  name(path, otherwise = "this board") {
    return this.state.board ? otherwise : (this.state.names[path.join(".")] ?? "a leaf");
  }

  move(path) {
    return this.state.board ? `cell ${path.at(-1) + 1}` : `the move to ${this.name(path)}`;
  }

  sentence(now) {
    const text = this[now.kind](now.frame, SIDES[now.frame.turn], now);
    return text[0].toUpperCase() + text.slice(1);
  }

  enter(frame, side) {
    const { path, turn, visit } = frame;
    const goal = visit.moves.length ? `, where ${turn} wants the ${side.wants} value` : "";
    if (!path.length) {
      return `The search starts at the root${goal}${this.replay.prunes ? `; nothing is known yet, so ${this.window(frame)}` : ""}.`;
    }
    const handed = this.replay.prunes && goal ? `; ${this.window(frame)} are handed down` : "";
    return `${side.other} tries ${this.move(path)}${goal}${handed}.`;
  }

  leaf({ visit }, side) {
    const value = this.number(visit.value);
    if (!visit.line) return `The depth limit stops the search here, so it uses a guess: ${value}.`;
    if (!this.state.board) return `A leaf needs no search: it is worth ${value}.`;
    const end = visit.line.length ? `${side.other} has completed a line` : "The board is full with no line";
    return `${end}, so the game is over and its utility is ${value}.`;
  }

  update(frame, side) {
    const { visit, turn, done } = frame;
    const before = visit.updates[done - 2] ?? visit;
    const [score, best] = [frame.score, frame.best].map((value) => this.number(value));
    const child = `${this.state.board ? "" : "the score "}${score} comes back`;
    const from = this.state.board ? `From cell ${visit.moves[done - 1] + 1}, ${child}` : child;
    if (done > 1 && frame.best === before.best) {
      return `${from}: no ${side.better} than ${best}, so ${turn} keeps ${best} as its best.`;
    }
    const change = done > 1
      ? `${from}: ${side.better} than ${this.number(before.best)}, so it is ${turn}’s new best`
      : `${from}: it is the first, so it is ${turn}’s best so far`;
    if (!this.replay.prunes) return `${change}.`;
    const bound = this.number(frame[side.key]);
    return frame[side.key] === before[side.key]
      ? `${change}, but ${side.bound} stays at ${bound}, which ${turn} can already get higher up.`
      : `${change}, and ${side.bound} ${side.moves} to ${bound}.`;
  }

  cut(frame, side, now) {
    if (!frame.visit.skipped) return "Now β ≤ α, but that was the last move, so there is nothing left to skip.";
    const held = frame[side.against];
    const owner = this.owner(now);
    const place = owner ? ` ${this.state.board ? "higher up" : `at ${this.name(owner.path)}`}` : "";
    return `Cut! ${frame.turn} can get ${this.number(frame.best)} or ${side.better} here, and ${side.other} already has `
      + `${this.number(held)}${place}, so ${side.other} gains nothing by coming this way: β ≤ α, and `
      + `${count(frame.visit.skipped, "move")} can be skipped.`;
  }

  // The ancestor whose earlier move is the reason for a cut.
  owner({ frame, frames }) {
    const { other, against } = SIDES[frame.turn];
    return frames.find((above) => above.turn === other && above.done && above[against] === frame[against]);
  }

  return({ visit, path, turn }, side) {
    const value = this.number(visit.value);
    if (!path.length) {
      const move = visit.moves[this.replay.choice];
      const choice = this.state.board || this.state.names[move] ? this.move([move]) : `move ${move + 1} from the left`;
      return `Done: the root is worth ${value}, and ${turn} gets that with ${choice}; the search visited ${count(visit.nodes, "node")}.`;
    }
    if (!visit.sign) {
      return `Every move has been tried and ${turn} takes the ${side.wants}, so ${this.name(path)} is worth exactly ${value}.`;
    }
    return `${this.name(path)} returns ${value}, which is only a bound: moves ${visit.skipped ? "" : "below it "}were skipped, `
      + `so it is worth at ${visit.sign === "≤" ? "most" : "least"} ${value}, and that is enough to rule it out.`;
  }

  // What the quiz asks when a child has returned and its parent has yet to react; `reveal` is the step that answers.
  question({ kind, frames, step }) {
    const parent = frames.at(-2);
    if (!parent || (kind !== "leaf" && kind !== "return")) return null;
    const { visit, turn, done } = parent;
    const scores = visit.updates.map((update) => update.child.value);
    const name = this.name(parent.path, "the board above");
    if (done + 1 < visit.moves.length) {
      if (!this.replay.prunes || Math.abs(parent[SIDES[turn].against]) === Infinity) return null;
      const cuts = done + 1 === visit.updates.length;
      return {
        text: `${turn} is to move at ${name}, with ${this.window(parent)}, and ${this.number(scores[done])} comes back. Cut or not?`,
        choices: ["Cut", "No cut"],
        answer: cuts ? "Cut" : "No cut",
        reveal: step + 1 + cuts,
        why: cuts ? "" : " As α is still below β, the search goes on.",
      };
    }
    const others = this.state.board ? [-1, 0, 1] : [];
    const values = [...new Set([visit.value, ...scores, ...others])].slice(0, 7).sort((a, b) => a - b);
    if (scores.length < 2 || values.length < 2) return null;
    return {
      text: `${turn} is to move at ${name}, and its last move has now been tried. What value does it return?`,
      choices: [...new Set(values.map((value) => this.number(value)))],
      answer: this.number(visit.value),
      reveal: parent.start + visit.steps - 1,
      why: "",
    };
  }

  // Pieces of the lines of source that a step has just run.
  lines({ kind, frame }) {
    if (kind === "enter") return frame.path.length ? ["def value", "score = value"] : ["def value"];
    if (kind === "leaf") return ["if node.is_over", "log.leaf"];
    if (kind === "update") return [frame.turn === "X" ? "= max(" : "= min("];
    return kind === "cut" ? ["beta <= alpha", "break"] : ["log.done"];
  }
}
