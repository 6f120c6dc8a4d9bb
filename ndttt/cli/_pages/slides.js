// The page has three modes: "slides" for the class, "notes" for the presenter, and "outline", which lists everything.
// The address ends in #slide.part, so a reload keeps the place. The notes' window follows the slides, and can move them.

const [WIDTH, HEIGHT] = [1280, 720];
const MOVES = { ArrowRight: 1, " ": 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };
const STEPS = { ArrowDown: "next", ArrowUp: "back" };

const { body } = document;
const slides = [...document.querySelectorAll("article")];
const stops = slides.flatMap((slide, i) => [...slide.querySelectorAll(".part")].map((part, j) => ({ slide, part, name: `#${i + 1}.${j + 1}` })));
const others = new BroadcastChannel("slides");
const isForNotes = new URLSearchParams(location.search).has("notes");
let place = 0;

function go(index) {
  place = Math.max(0, Math.min(stops.length - 1, index));
  const { slide, name } = stops[place];
  if (!slide.contains(document.activeElement)) document.activeElement?.blur();
  for (const other of slides) other.classList.toggle("current", other === slide);
  stops.forEach(({ part }, i) => part.classList.toggle("later", i > place));
  history.replaceState(null, "", name);
  const next = stops[place + 1];
  const heading = next?.slide.querySelector("h1, h2, h3")?.textContent ?? "another slide";
  document.querySelector("#next").textContent = !next ? "This is the last slide." : `Next: ${next.slide === slide ? "the rest of this slide" : heading}`;
  fit();
}

function move(index) {
  body.classList.remove("blank");
  go(index);
  others.postMessage({ place });
}

function setMode(mode) {
  body.dataset.mode = mode;
  body.classList.remove("blank");
  for (const slide of slides) slide.querySelector("section").inert = mode !== "slides";
  fit();
  if (mode === "outline") stops[place].slide.scrollIntoView({ block: "center" });
}

// Scale the slides to the window. A slide that holds too much is made smaller, and never cut short.
function fit() {
  body.style.setProperty("--fit", Math.min(innerWidth / WIDTH, innerHeight / HEIGHT));
  for (const parts of document.querySelectorAll(".parts")) {
    const pictures = parts.querySelectorAll(".part > img");
    const isTall = pictures.length === 1 && pictures[0].naturalWidth < 1.6 * pictures[0].naturalHeight;
    parts.classList.toggle("beside", isTall && parts.children.length === 2);
    parts.style.scale = Math.min(1, parts.clientHeight / parts.scrollHeight || 1, parts.clientWidth / parts.scrollWidth || 1);
    if (parts.style.scale < 0.7) parts.closest("article").dataset.warning = "This slide holds too much to be read from the back. Split it in two.";
  }
}

function present(isFull) {
  setMode("slides");
  if (isFull) document.documentElement.requestFullscreen().catch(() => {});
}

function openNotes() {
  if (document.fullscreenElement) isLeavingForNotes = true;
  open(`${location.search}&notes${location.hash}`, "notes", "width=1100,height=640");
}
let isLeavingForNotes = false;

function pressStepper(action) {
  stops[place].slide.querySelector(`.part:not(.later) [data-do=${action}]`)?.click();
}

function pressKey(key) {
  stops[place].slide.querySelector(".part:not(.later) :is(.ndttt-stepper, .ndttt-board)")?.dispatchEvent(new KeyboardEvent("keydown", { key }));
}

function actionFor({ key, shiftKey, target }) {
  const { mode } = body.dataset;
  const isTyping = target.matches("textarea, input:not([type=range], [type=checkbox])");
  if (isTyping && !/^(Page|Escape)/.test(key)) return null;
  if (key === "F5" && !isForNotes) return () => present(true);
  if (mode === "outline") return { Enter: target === body && (() => present(false)), n: openNotes }[key];
  if (key in MOVES) return () => move(place + MOVES[key] * (key === " " && shiftKey ? -1 : 1));
  if (key in STEPS) return () => (isForNotes ? others.postMessage({ press: STEPS[key] }) : pressStepper(STEPS[key]));
  const isAsking = stops[place].slide.querySelector("[data-choice]"); // then N and the full stop are answers
  if (isForNotes || (isAsking && key !== "Escape")) return null;
  const blank = () => body.classList.toggle("blank");
  return { Escape: () => setMode("outline"), f: () => present(true), n: openNotes, b: blank, ".": blank }[key.length > 1 ? key : key.toLowerCase()];
}

// This listens before the widgets do, so the clicker works whichever of them was clicked last.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event);
  if (!action && event.target === body && body.dataset.mode === "slides") pressKey(event.key);
  if (!action && isForNotes) others.postMessage({ key: event.key });
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}, true);
// Firefox presses a focused button when Space is let go.
addEventListener("keyup", (event) => event.key === " " && actionFor(event) && event.preventDefault(), true);

// In full screen, the browser keeps Esc for itself.
document.onfullscreenchange = () => {
  if (!document.fullscreenElement && !isLeavingForNotes) setMode("outline");
  isLeavingForNotes = false;
};
others.onmessage = ({ data }) => (data.press ? pressStepper(data.press) : data.key ? pressKey(data.key) : go(data.place));
onhashchange = () => go(stops.findIndex(({ name }) => name === location.hash || name === `${location.hash}.1`));
onresize = onload = fit;
document.querySelector("#present").onclick = () => present(true);
document.querySelector("#open-notes").onclick = openNotes;
for (const slide of slides) {
  slide.querySelector(".screen").onclick = () => {
    if (body.dataset.mode !== "outline") return;
    move(stops.findIndex((stop) => stop.slide === slide));
    present(false);
  };
}
// No notebook is served here, and another site must not take the slides' place.
for (const link of document.querySelectorAll("article a[href]")) {
  if (/^https?:/.test(link.getAttribute("href"))) Object.assign(link, { target: "_blank", rel: "noreferrer" });
  else if (!link.download) link.removeAttribute("href");
}

const clock = document.querySelector("#clock");
let started = Date.now();
clock.onclick = () => (started = Date.now());
setInterval(() => (clock.textContent = `${Math.floor((Date.now() - started) / 60000)} min`), 500);

onhashchange();
setMode(isForNotes ? "notes" : "slides");
