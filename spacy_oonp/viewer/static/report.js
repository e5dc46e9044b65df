// The error report: errors by stage, and one document's gold record beside its prediction.

const state = {};

function show(record, found) {
  const colors = colorsOf(record, record.predicted);
  const [gold, predicted] = [record, record.predicted].map((data) => readDocument(data, colors));
  const sides = Object.entries({ gold, predicted }).map(([name, doc]) => ({ name, doc, partners: new Map(), wrong: new Set(), wrongEnds: new Set() }));
  for (const [predictedId, goldId] of record.partners) {
    sides[0].partners.set(gold.byId.get(goldId), predicted.byId.get(predictedId));
    sides[1].partners.set(predicted.byId.get(predictedId), gold.byId.get(goldId));
  }
  const rows = new Map();
  for (const error of record.errors) {
    const side = sides[error.missing ? 0 : 1];
    const item = itemOf(side.doc, error);
    (isAboutEnd(error, item) ? side.wrongEnds : side.wrong).add(item);
    rows.set(error, { error, item, row: errorRow(error, item, side, sides, () => selectError(side, item)) });
  }
  const keyOf = ({ start, end, label }) => `${start} ${end} ${label.toLowerCase()}`;
  sides.forEach((side, i) => {
    const [other, choose] = [sides[1 - i].doc, (item) => select(side, item)];
    const known = new Set(other.mentions.map(keyOf));
    side.differs = (mention) => (i === 0 || Boolean(record.mentions)) && !mention.isSearchHit && !known.has(keyOf(mention));
    side.text = new TextPanel($(`${side.name}-text`), side.doc, choose, found, other);
    const verdict = (item) => (side.wrong.has(item) || side.wrongEnds.has(item)) && verdictTag(i === 0, !side.wrong.has(item));
    side.records = new RecordsPanel($(`${side.name}-records`), side.doc, choose, verdict);
  });
  const groups = [...groupBy(stages.errorsOf(record), (error) => error.stage)].map(([stage, errors]) => {
    const listed = errors.map((error) => rows.get(error)).sort((a, b) => placeOf(a) - placeOf(b));
    return h("div.group", {}, h("h3", {}, DATA.stages[stage]), listed.map(({ row }) => row));
  });
  $("document-id").textContent = record.id;
  fill($("errors"), groups.length ? groups : [h("p.note", {}, "This document is entirely right.")]);
  Object.assign(state, { sides, rows, selected: undefined });
  select();
}

/** An object's partner in the other record, or else the object there that shares most of its text. */
function nearest(object, side, other) {
  const shared = ({ isEvent, spans }) => isEvent === object.isEvent
    ? sum(spans.flatMap((a) => object.spans.map((b) => Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start)))))
    : 0;
  return side.partners.get(object) ?? other.doc.objects.filter(shared).sort((a, b) => shared(b) - shared(a))[0];
}

/** What stands in an item's place in the other record, if anything does. */
function counterpart(item, side, other) {
  const partner = (object) => object && nearest(object, side, other);
  if (item.kind === "object") return partner(item);
  const isSame = ({ value, spans }) => value === item.value || spans.some((a) => item.spans.some((b) => overlaps(a, b)));
  const fits = (property) => property.name === item.name && (!item.isOneOfMany || isSame(property));
  if (item.kind === "property") {
    const values = partner(item.object)?.properties.filter(fits) ?? [];
    const distance = (value) => Math.abs((value.since ?? 0) - item.since);
    // In a history, the nearest entry with the same value, or else the one that holds instead.
    const same = isInHistory(item) && values.filter(({ value }) => value === item.value).sort((a, b) => distance(a) - distance(b))[0];
    return same || values.find((value) => holdsAt(value, item.since ?? null));
  }
  const [source, target] = [item.source, item.target].map(partner);
  const alike = other.doc.links.filter((link) => link.source === source && link.target === target);
  const distance = (link) => Math.abs((link.since ?? 0) - (item.since ?? 0)); // a link may hold for several periods
  return alike.filter((link) => link.type === item.type).sort((a, b) => distance(a) - distance(b))[0] ?? alike[0];
}

function select(from, item) {
  state.selected = item = item === state.selected ? undefined : item;
  for (const side of state.sides ?? []) {
    const selected = side === from || !item ? item : counterpart(item, from, side);
    // With no counterpart, the same characters light up, to show what the other record made of them.
    const own = (span) => (span.kind === "event" && span.object && nearest(span.object, from, side)?.spans) || span;
    const evidence = selected ? evidenceOf(side.doc, selected) : item ? evidenceOf(from.doc, item).flatMap(own) : [];
    const ending = from?.wrongEnds.has(item) && from.doc.sentences.get(item.until);
    side.text.update({ step: 0, selected, evidence: ending ? [ending, ...evidence] : evidence, differs: side.differs });
    side.records.update({ step: 0, selected });
    side.text.revealEvidence();
    const home = item && !selected && (item.kind === "link" ? homeOf(item) : item.object);
    side.records.reveal(home ? nearest(home, from, side) : selected);
  }
  for (const { item: subject, row } of state.rows?.values() ?? []) {
    row.ariaPressed = subject === item;
    setClasses(row, { current: subject === item });
  }
}

function selectError(side, item) {
  select(side, item);
  if (state.selected) bringIntoView($(`${side.name}-panel`), { above: $("errors-panel") });
}

const stages = new Stages($("stages"), () => chooser.refresh(chooser.current ?? chooser.lastShown));
const chooser = new Chooser({
  orders: {
    errors: { name: "Most errors first", key: (record) => -stages.errorsOf(record).length },
    file: { name: "File order", key: () => 0 },
  },
  remark: (record) => count(stages.errorsOf(record).length, "error"),
  show,
  stages,
});
onKeys({ Escape: () => select() });
chooser.follow();
