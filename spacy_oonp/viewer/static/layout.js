// Place a graph in up to three columns, by class. The places hold for the whole replay, so nothing jumps.

const NODE_HEIGHT = 40;
const LINE_HEIGHT = 15;
const ARC_ROOM = 64; // a link within a column is an arc on its outer side
const WAYPOINT_HEIGHT = 8;
const MARGIN = 14;
const MANY_LINKS = 40;
const MANY_ARCS = 3;
const LEAST_BOX_WIDTH = 72;
const NARROW_BOX_WIDTH = 86;
const LABEL_CLEARANCE = 16; // what a gutter needs beyond the width of a label, for the arrows

const isCrowded = (doc) => doc.links.length > MANY_LINKS;

/** The objects that share a column: a class, or each half of a class with many links among its own objects. */
function columnGroups({ objects, links }) {
  return [...groupBy(objects, (object) => object.type).values()].flatMap((members) => {
    const inner = links.filter(({ source, target }) => source.type === target.type && source.type === members[0].type);
    if (inner.length <= MANY_ARCS) return [members];
    const ends = groupBy(inner.flatMap(({ source, target }) => [[source, target], [target, source]]), ([end]) => end);
    const neighbours = (object) => (ends.get(object) ?? []).map(([, other]) => other);
    // The busiest objects go first, each to the half that holds fewer of its neighbours, so that most links cross.
    const halves = [new Set(), new Set()];
    for (const object of members.toSorted((a, b) => neighbours(b).length - neighbours(a).length)) {
      const [first, second] = halves.map((half) => neighbours(object).filter((other) => half.has(other)).length);
      halves[Number(first === second ? halves[0].size > halves[1].size : first > second)].add(object);
    }
    return halves.map((half) => [...half]).filter((half) => half.length);
  });
}

/** Choose each object's column, out of `most`, so that links join neighbouring columns and the columns are about even. */
function assignColumns(doc, most) {
  const groups = columnGroups(doc).sort((a, b) => b.length - a.length);
  const groupOf = new Map(groups.flatMap((members, i) => members.map((object) => [object, i])));
  const ends = [...groupBy(doc.links, (link) => `${groupOf.get(link.source)} ${groupOf.get(link.target)}`).values()];
  const firstGroup = groupOf.get(doc.objects.find((object) => !object.isEvent) ?? doc.objects[0]);
  const cost = (columns) => {
    const lengths = [0, 1, 2].map((c) => sum(groups.map((members, i) => (columns[i] === c ? members.length : 0))));
    const detours = ends.map(({ 0: { source, target }, length }) => {
      const [from, to] = [columns[groupOf.get(source)], columns[groupOf.get(target)]];
      return length * (from === to ? (from === 1 && most === 3 ? 4 : 2) : Math.abs(from - to) - 1);
    });
    const sharing = groups.length - new Set(columns).size;
    return sum(detours) + Math.max(...lengths) / 2 + 3 * sharing + 0.01 * columns[firstGroup];
  };
  // Every arrangement of the six largest groups is tried. The other groups are dealt to the columns in turn.
  const tried = Math.min(groups.length, 6);
  let best = { cost: Infinity };
  for (let n = 0; n < most ** tried; n++) {
    const columns = groups.map((_, i) => (i < tried ? Math.floor(n / most ** i) % most : i % most));
    if (cost(columns) < best.cost) best = { cost: cost(columns), columns };
  }
  const used = [...new Set(best.columns)].sort();
  return new Map([...groupOf].map(([object, i]) => [object, used.indexOf(best.columns[i])]));
}

/** Spread a column's slots evenly over a height. */
function spread(slots, height) {
  const gap = (height - sum(slots.map((slot) => slot.height))) / slots.length;
  let y = MARGIN + gap / 2;
  for (const slot of slots) {
    slot.y = y + slot.height / 2;
    y += slot.height + gap;
  }
}

/** To reduce crossings, move each slot towards the mean of its neighbours. A column of events keeps the text's order. */
function untangle(columns, height) {
  for (const slots of columns) spread(slots, height);
  for (let round = 0; round < 6; round++) {
    for (const slots of columns.filter((column) => !column.every((slot) => slot.object?.isEvent))) {
      for (const slot of slots) {
        slot.pull = slot.neighbours.length ? sum(slot.neighbours.map(({ y }) => y)) / slot.neighbours.length : slot.y;
      }
      spread(slots.sort((a, b) => a.pull - b.pull), height);
    }
  }
}

/**
 * Boxes are as wide as their names if there is room, or else take two lines of whole words. A gutter with more links is wider.
 * Gives the graph's width, which is more than `width` if the narrowest boxes and gutters do not fit.
 */
function placeColumns(columns, routes, width, widths, leastGutter) {
  const passes = (path, ...wanted) => wanted.every((c) => path.some((slot) => slot.column === c));
  const hasArcs = (c) => routes.some(({ path }) => path.every((slot) => slot.column === c));
  const left = MARGIN + (columns.length > 1 && hasArcs(0) ? ARC_ROOM : 0);
  const arcRoom = (c) => ((c > 0 || columns.length === 1) && hasArcs(c) ? ARC_ROOM : 0); // to the column's right
  const room = width - left - MARGIN - sum(columns.map((_, c) => arcRoom(c)));
  const wishes = columns.map((column) => Math.max(LEAST_BOX_WIDTH, ...column.flatMap(({ object }) => Object.values(widths.get(object) ?? {}))));
  const gutters = columns.slice(1).map((_, c) => Math.sqrt(8 + routes.filter(({ path }) => passes(path, c, c + 1)).length));
  const words = columns.map((column) => Math.max(...column.map(({ object }) => widths.get(object)?.word ?? 0)));
  let widest = 190;
  const sizeOf = (c) => Math.min(wishes[c], Math.max(widest, words[c]));
  const spare = () => room - sum(columns.map((_, c) => sizeOf(c)));
  const wantedGutters = Math.max(gutters.length * leastGutter, gutters.length && Math.min(190, 0.38 * room));
  while (widest > NARROW_BOX_WIDTH && spare() < wantedGutters) widest -= 2;
  const between = Math.min(Math.max(spare(), leastGutter * gutters.length), 220 * gutters.length);
  const excess = Math.ceil(Math.max(0, between - spare()));
  let x = left + (spare() + excess - between) / 2;
  columns.forEach((column, c) => {
    const size = sizeOf(c);
    for (const slot of column) {
      Object.assign(slot, { x: x + size / 2, width: size, side: c === 0 && gutters.length ? -1 : 1 });
      if (slot.object && widths.get(slot.object).name > size) slot.height += LINE_HEIGHT;
    }
    x += size + arcRoom(c) + leastGutter + ((between - leastGutter * gutters.length) * gutters[c]) / sum(gutters);
  });
  return width + excess;
}

/** Gives each object a slot {x, y, width}, and each link a route: the slots it passes, and its lane among parallels. */
function layOut(doc, roomyWidth, roomyHeight, widths, labelWidth) {
  // A crowded graph shows no labels. Any other takes two columns if three would leave no room for its labels.
  const leastGutter = isCrowded(doc) ? 56 : Math.max(24, labelWidth + LABEL_CLEARANCE);
  const outerBox = Math.max(NARROW_BOX_WIDTH, ...[...widths.values()].map(({ word }) => word));
  const fitsThree = isCrowded(doc) || roomyWidth >= LEAST_BOX_WIDTH + 2 * (outerBox + leastGutter + MARGIN);
  const columnOf = assignColumns(doc, fitsThree ? 3 : 2);
  const columns = Array.from(new Set(columnOf.values()), () => []);
  const addSlot = (column, height, object) => {
    columns[column].push({ column, height, object, neighbours: [] });
    return columns[column].at(-1);
  };
  const inOrder = doc.objects.toSorted((a, b) => (a.spans[0]?.start ?? 0) - (b.spans[0]?.start ?? 0));
  const slots = new Map(inOrder.map((object) => [object, addSlot(columnOf.get(object), NODE_HEIGHT, object)]));

  const routes = new Map();
  for (const links of groupBy(doc.links, (link) => JSON.stringify([link.source.id, link.target.id].sort())).values()) {
    const lanes = [...groupBy(links, (link) => JSON.stringify([link.type, link.source.id])).values()];
    lanes.forEach((periods, i) => {
      const [from, to] = [slots.get(periods[0].source), slots.get(periods[0].target)];
      const path = Math.abs(from.column - to.column) === 2 ? [from, addSlot(1, WAYPOINT_HEIGHT), to] : [from, to];
      path.forEach((slot, n) => slot.neighbours.push(...[path[n - 1], path[n + 1]].filter(Boolean)));
      for (const link of periods) routes.set(link, { path, lane: i - (lanes.length - 1) / 2 });
    });
  }

  const width = placeColumns(columns, [...routes.values()], roomyWidth, widths, leastGutter);
  const needed = (gap) => Math.max(...columns.map((column) => sum(column.map((slot) => slot.height + gap))));
  const height = Math.max(needed(7), Math.min(needed(96), roomyHeight - 2 * MARGIN));
  untangle(columns, height);
  return { slots, routes, width, height: height + 2 * MARGIN };
}
