// Small helpers. The scripts are joined into one module, in the order that the templates give.

const $ = (id) => document.getElementById(id);
const DATA = JSON.parse($("data").textContent);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

/** Make an element from a selector such as "span.name". Strings among the children become text nodes, never markup. */
function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const { color, ...rest } = properties;
  element.classList.add(...classes);
  if (color) element.style.setProperty("--color", color);
  fill(element, children);
  return Object.assign(element, rest);
}

function fill(element, children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
}

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function setClasses(element, classes) {
  for (const [name, on] of Object.entries(classes)) element.classList.toggle(name, Boolean(on));
}

function scoreTag(score) {
  if (score === undefined) return null;
  return h(score < 0.8 ? "span.score.low" : "span.score", { title: `Score ${score}` }, score.toFixed(2));
}

function inSight(panel, element) {
  const [frame, box] = [panel.getBoundingClientRect(), element.getBoundingClientRect()];
  return box.top >= frame.top && box.bottom <= frame.bottom && box.left >= frame.left && box.right <= frame.right;
}

/** Scroll one panel to an element. scrollIntoView would also move the page, and the notebook around it. */
function reveal(panel, element) {
  if (!element || inSight(panel, element)) return;
  const [frame, box] = [panel.getBoundingClientRect(), element.getBoundingClientRect()];
  panel.scrollTop += box.top - frame.top - Math.max(8, (frame.height - box.height) / 3);
  panel.scrollLeft += box.left - frame.left - (frame.width - box.width) / 2;
}

/** Where panels are stacked, scroll the page to one. `above` and `below` are what may cover the window's edges. */
function bringIntoView(panel, { above, below }) {
  const cover = (element) => (element && getComputedStyle(element).position === "sticky" ? element.offsetHeight : 0);
  const [top, bottom, box] = [cover(above), innerHeight - cover(below), panel.getBoundingClientRect()];
  if (box.top < top - 1 || box.bottom > bottom + 1) scrollBy(0, box.top - top - 6);
}

/** Shortcuts work wherever the focus is, except in the search box. Lists keep ↑ and ↓, and buttons keep Enter. */
function onKeys(actions) {
  const listener = (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!Object.hasOwn(actions, key) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("[type=search]")) return;
    event.preventDefault(); // also on keyup, which is when Space presses a button
    if (event.type === "keydown") actions[key]();
  };
  for (const type of ["keydown", "keyup"]) document.addEventListener(type, listener);
}
