// The whole graph: objects are boxes above an SVG layer of links.

const ARROW = 7;
// The places that a label may take, as shares of its line's length, from the middle outwards.
const LABEL_PLACES = Array.from({ length: 23 }, (_, i) => 0.5 + 0.04 * Math.ceil(i / 2) * (i % 2 ? -1 : 1));

class Graph {
  constructor(panel, doc, select) {
    Object.assign(this, { nodes: new Map(), edges: new Map(), isCrowded: isCrowded(doc) });
    if (!doc.objects.length) {
      fill(panel, [(this.element = h("p.note", {}, "No objects."))]);
      return;
    }
    const ruler = document.createElement("canvas").getContext("2d");
    ruler.font = `600 12.5px ${getComputedStyle(panel).fontFamily}`;
    const widths = new Map(doc.objects.map((object) => {
      const changes = object.properties.filter(isInHistory).map((entry) => entry.from);
      const details = 0.85 * Math.max(...[doc.actions.length, ...changes].map((step) => ruler.measureText(detailsOf(object, step)).width));
      const [name, ...words] = [object.name, ...object.name.split(/\s+/)].map((text) => ruler.measureText(text).width + 16);
      return [object, { name, word: Math.min(130, Math.max(...words)), details: Math.min(changes.length ? 220 : 130, details + 16) }];
    }));
    const labelWidth = Math.min(120, Math.max(0, ...doc.links.map((link) => 0.88 * ruler.measureText(link.type).width + 6)));
    const roomyHeight = getComputedStyle(panel).flexGrow === "0" ? 340 : panel.clientHeight - 1;
    const { slots, routes, width, height } = layOut(doc, panel.clientWidth, roomyHeight, widths, labelWidth);
    Object.assign(this, { slots, width });
    const layer = svg("svg", { width, height, "aria-hidden": true });
    const ports = assignPorts(routes);
    for (const [link, route] of routes) {
      const { line, arrow } = drawRoute(route, ports.get(link));
      const [group, path] = [svg("g", { class: "edge" }), svg("path", { d: line, class: "line" })];
      group.append(Object.assign(svg("title", {}), { textContent: titleOf(link) }));
      group.append(svg("path", { d: line, class: "target" }), path, svg("path", { d: arrow, class: "arrow" }));
      group.style.setProperty("--color", link.color);
      group.onclick = () => select(link);
      layer.append(group);
      const label = h("span.edge-label", { color: link.color, onclick: group.onclick, title: link.type }, link.type);
      this.edges.set(link, { group, path, label, fan: ports.get(link)[0].fan });
    }
    for (const [object, { x, y, width, height }] of slots) {
      const node = nodeOf(object, select);
      Object.assign(node.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
      setClasses(node, { tall: height > NODE_HEIGHT });
      this.nodes.set(object, node);
    }
    const labels = [...this.edges.values()].map(({ label }) => label);
    fill(panel, [(this.element = h("div.graph", {}, layer, [...this.nodes.values()], labels))]);
    this.element.style.setProperty("--width", width);
    for (const [link, edge] of this.edges) {
      const [width, length, [port]] = [edge.label.offsetWidth, edge.path.getTotalLength(), ports.get(link)];
      const box = ({ x, y }) => ({ x: Math.min(Math.max(x, width / 2), this.width - width / 2), y, width, height: 17 });
      edge.places = LABEL_PLACES.map((share) => box(edge.path.getPointAtLength(share * length)));
      edge.source = box({ x: port.x + port.side * (width / 2 + 3), y: port.y });
    }
  }

  update({ step, selected, current = selected, related, stepping }) {
    for (const [object, node] of this.nodes) {
      node.lastChild.textContent = detailsOf(object, step);
      node.hidden = !exists(object, step);
      setClasses(node, { current: object === (current?.object ?? current), dim: related && !related.has(object) });
    }
    const labelled = [];
    for (const [link, edge] of this.edges) {
      const ended = (stepping && isLeaving(link, step)) || (link === selected && step >= link.to);
      const [shown, dim] = [exists(link, step) || ended, related && !related.has(link)];
      setClasses(edge.group, { absent: !shown, dim, ended, current: link === current });
      setClasses(edge.label, { ended });
      edge.label.hidden = true;
      if (shown && !dim) labelled[link === current ? "unshift" : "push"](edge);
    }
    // Three or more lines that leave one port are drawn lighter and share a label, unless they are selected.
    const fans = [...groupBy(labelled, (edge) => edge.fan).values()];
    for (const fan of fans) for (const edge of fan) setClasses(edge.group, { light: (fan.length > 2 || this.isCrowded) && !related });
    // In a crowded graph, labels would cover the lines, and nobody could tell which link each belongs to.
    if (this.isCrowded) return this.placeLabels(labelled.filter((edge) => edge.group.matches(".current")));
    this.placeLabels(fans.flatMap((fan) => (fan.length > 2 && !related ? [{ ...fan[0], nearSource: true }] : fan)));
  }

  /** Each label takes the first free place along its line. If none is free, the label shows only on selection. */
  placeLabels(edges) {
    const taken = [...(this.slots?.values() ?? [])].filter((slot) => slot.object);
    const isFree = (a) =>
      taken.every((b) => 2 * Math.abs(a.x - b.x) >= a.width + b.width || 2 * Math.abs(a.y - b.y) >= a.height + b.height);
    for (const edge of edges) {
      const { label, places, source, nearSource } = edge;
      const place = (nearSource ? [source, ...places] : places).find(isFree) ?? (edge.group.matches(".current") && places[0]);
      if (!place) continue;
      taken.push(place);
      label.hidden = false;
      Object.assign(label.style, { left: `${place.x}px`, top: `${place.y}px` });
    }
  }

  isLabelled(link) {
    return !this.edges.get(link).label.hidden;
  }
}

const titleOf = (link) => `${link.source.name} ${link.type} → ${link.target.name}`;

function nodeOf(object, select) {
  const title = [object.name, `${object.type} ${object.id}`, object.kb_id].filter(Boolean).join("\n");
  const properties = { color: object.color, title, onclick: () => select(object) };
  const node = h("div.node", properties, h("b", {}, object.name), h("small"));
  setClasses(node, { event: object.isEvent, lacking: object.properties.some((property) => property.isAbsent) });
  return node;
}

function detailsOf(object, step) {
  const shown = object.properties.filter((p) => exists(p, step) && p.value !== object.name);
  const values = shown.map((p) => (p.isCopied ? p.value : `${p.name}: ${p.value}`)); // "true" alone says nothing
  return [isNamedByClass(object) ? [] : object.type, values].flat().join(" · ");
}

const sideOf = (slot, next) => Math.sign(next.column - slot.column) || slot.side;

/** Where each line meets its boxes. Links of one type and direction share a port, so a busy box stays tidy. */
function assignPorts(routes) {
  const ends = [...routes].flatMap(([link, { path, lane }]) =>
    [[path[0], path[1]], [path.at(-1), path.at(-2)]].map(([slot, next], i) => {
      return { link, slot, side: sideOf(slot, next), bundle: `${i} ${link.type}`, towards: next.y + lane };
    }),
  );
  for (const [slot, atSlot] of groupBy(ends, (end) => end.slot)) {
    for (const [side, atSide] of groupBy(atSlot, (end) => end.side)) {
      const heading = (bundle) => sum(bundle.map((end) => end.towards)) / bundle.length;
      const bundles = [...groupBy(atSide, (end) => end.bundle).values()].sort((a, b) => heading(a) - heading(b));
      const pitch = Math.min(11, (slot.height - 6) / bundles.length);
      bundles.forEach((bundle, i) => {
        const port = { x: slot.x + (side * slot.width) / 2, y: slot.y + (i - (bundles.length - 1) / 2) * pitch };
        for (const end of bundle) Object.assign(end, port, { fan: bundle });
      });
    }
  }
  return groupBy(ends, (end) => end.link);
}

function drawRoute({ path, lane }, [from, to]) {
  const end = { x: to.x + to.side * ARROW, y: to.y };
  const curve = (a, b) => `C ${(a.x + b.x) / 2} ${a.y} ${(a.x + b.x) / 2} ${b.y} ${b.x} ${b.y}`;
  let line = curve(from, end);
  if (path.length === 3) {
    const [near, far] = [-1, 1].map((sign) => ({ x: path[1].x + (sign * from.side * path[1].width) / 2, y: path[1].y }));
    line = `${curve(from, near)} L ${far.x} ${far.y} ${curve(far, end)}`;
  } else if (path[0].column === path[1].column) {
    const x = from.x + from.side * (Math.min(78, 44 + Math.abs(from.y - to.y) / 8) + 12 * lane);
    line = `C ${x} ${from.y} ${x} ${end.y} ${end.x} ${end.y}`;
  }
  return { line: `M ${from.x} ${from.y} ${line}`, arrow: `M ${to.x} ${to.y} L ${end.x} ${to.y - 3.5} v 7 z` };
}
