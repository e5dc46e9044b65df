// A record as linked items: mentions, objects, properties and links. Each is there from step `from` until step `to`.

const overlaps = (a, b) => a.start < b.end && b.start < a.end;
const piecesOf = (span) => (span.fragments?.length ? span.fragments : [span]);
const linksOf = (doc, object, step) =>
  doc.links.filter((link) => exists(link, step) && (link.source === object || link.target === object));
const isNamedByClass = (object) => object.isDocument || (object.isEvent && !object.hasTrigger);
const periodOf = ({ since, until }) =>
  [since !== undefined && `since ${since}`, until !== undefined && `until ${until}`].filter(Boolean).join(" ");

/** What a property's text was parsed as, such as "1,200,000 USD" or "2019-05-03". */
function parsedValue({ number, unit, date }) {
  return [number?.toLocaleString("en", { maximumSignificantDigits: 15 }), unit, date].filter(Boolean).join(" ");
}

/** The page of a PDF on which a span begins, if the document has pages. */
const pageOf = (doc, span) => doc.pages.find((page) => page.start <= span.start && span.start < page.end)?.number;

/** An object's values as pairs of a property's name and one value. A list or a history gives a pair for each entry. */
const valuesOf = ({ properties = {} }) =>
  Object.entries(properties).flatMap(([name, data]) => {
    const entries = data.history?.map((one, entry) => ({ ...one, entry })) ?? data.values?.map((one) => ({ ...one, isOneOfMany: true }));
    return (entries ?? [data]).map((one) => [name, one]);
  });
const isInHistory = (item) => item?.entry !== undefined;
/** Whether a link or a value holds after reading to an offset, or at the end if the offset is null. */
const holdsAt = ({ since = 0, until }, offset) => (offset === null ? until === undefined : since <= offset && offset < (until ?? Infinity));

/** How many values of a weak record are not in its text. */
const countAbsent = ({ objects = [] }) => objects.flatMap(valuesOf).filter(([, { places }]) => places?.length === 0).length;

function readMentions(record, slice) {
  const read = (span) => {
    const mention = { ...span, kind: "mention", name: piecesOf(span).map(slice).join(" … "), properties: [] };
    return Object.assign(mention, { spans: [mention] });
  };
  const mentions = (record.mentions ?? []).map(read);
  const byOffsets = new Map(mentions.map((mention) => [`${mention.start} ${mention.end}`, mention]));
  /** The mention at a place where a weak record's value was found. One is added if the record has none there. */
  const mentionAt = ([start, end], label) => {
    const key = `${start} ${end}`;
    if (!byOffsets.has(key)) {
      mentions.push(read({ start, end, label, isSearchHit: true }));
      byOffsets.set(key, mentions.at(-1));
    }
    return byOffsets.get(key);
  };
  return { mentions, mentionAt };
}

function readDocument(record, colors) {
  const characters = Array.from(record.text); // offsets count code points, and JavaScript's strings do not
  const slice = ({ start, end }) => characters.slice(start, end).join("");
  const { mentions, mentionAt } = readMentions(record, slice);
  const events = record.events.map((span) => ({ ...span, kind: "event" }));
  // The sentences at whose ends something changes, by those ends.
  const sentences = new Map(record.sentences.map((span) => [span.end, { ...span, kind: "sentence", name: slice(span) }]));
  const objects = (record.objects ?? []).map((data) => readObject(data, { mentions, mentionAt, events, sentences }, colors));
  const byId = new Map(objects.map((object) => [object.id, object]));
  const links = (record.links ?? []).map((data) => readLink(data, byId, { mentions, sentences }, colors));
  const updated = new Set();
  const actions = (record.actions ?? []).map((data) => {
    const [mention, object, link] = [mentions[data.mention], byId.get(data.object), links[data.link]];
    // An action adds the value that has its mention. Values without mentions are added in their order.
    const fits = (value) => (value.isOneOfMany ? value.mention === data.mention && !updated.has(value) : value.entry === data.entry);
    const property = object?.properties.find((value) => value.name === data.property && fits(value));
    updated.add(property);
    return { ...data, mention, object, link, property, name: data.property, item: link ?? property ?? object ?? mention };
  });
  const doc = { ...record, length: characters.length, slice, mentions, events, sentences, objects, byId, links, actions };
  schedule(doc);
  return doc;
}

function readProperty(object, name, { mention, value, score, places, isOneOfMany, ...rest }, { mentions, mentionAt, sentences }) {
  const { entry, since, until, evidence = [] } = rest;
  const property = { kind: "property", object, name, value, score, mention, isOneOfMany, entry, since, until, parsed: parsedValue(rest) };
  property.isUnnamed = isInHistory(property) && value === null;
  if (property.isUnnamed) property.value = "unnamed";
  property.isSearched = places !== undefined;
  property.isAbsent = places?.length === 0;
  property.spans = mention === undefined ? (places ?? []).map((place) => mentionAt(place, name)) : [mentions[mention]];
  for (const span of property.spans) span.properties.push(property);
  property.isCopied = property.spans.length > 0;
  property.spans.push(...evidence.map((i) => mentions[i]));
  property.sentence = sentences.get(since);
  return property;
}

function readObject(data, spans, colors) {
  const object = { ...data, kind: "object", isEvent: data.number !== undefined, hasTrigger: Boolean(data.trigger) };
  object.isDocument = Boolean(data.document);
  object.color = object.isEvent ? "var(--event)" : colors.classes.get(data.type);
  object.properties = valuesOf(data)
    .map(([name, property]) => readProperty(object, name, property, spans))
    .filter(({ value }) => value !== undefined);
  // A weak object has no mentions, so it is shown wherever the value that names it was found.
  const naming = object.properties.find(({ name }) => name === data.named_by);
  const own = naming?.spans ?? (data.mentions ?? []).map((i) => spans.mentions[i]).sort((a, b) => a.start - b.start);
  object.spans = [...spans.events.filter((span) => span.index === data.event), ...own];
  object.isAbsent = naming?.isAbsent;
  const lasting = object.properties.find(({ name }) => name === "name") ?? object.properties.find((property) => !isInHistory(property));
  if (object.isDocument) object.name = data.type;
  else if (object.isEvent) object.name = data.trigger ?? `${data.type} ${data.number}`;
  else object.name = naming?.value ?? own[0]?.name ?? lasting?.value ?? `${data.type} ${data.id}`;
  for (const span of object.spans) span.object = naming ? (span.object ?? object) : object;
  return object;
}

function readLink(data, byId, { mentions, sentences }, colors) {
  const link = { ...data, kind: "link", source: byId.get(data.source), target: byId.get(data.target) };
  link.color = colors.links.get(data.type);
  link.isRecorded = Boolean(data.evidence?.length);
  if (!link.isRecorded) link.sentence = sentences.get(link.since);
  const nearby = (end, other) => {
    if (end.isEvent) return end.spans;
    if (link.since !== undefined) return end.spans.filter((span) => span.start < link.since).slice(-1);
    const inside = end.spans.filter((span) => other.isEvent && other.spans.some((passage) => overlaps(span, passage)));
    return inside.length ? inside : end.spans;
  };
  link.spans = link.isRecorded
    ? [...data.evidence.map((i) => mentions[i]), ...[link.source, link.target].flatMap((end) => (end.isEvent ? end.spans : []))]
    : [...nearby(link.source, link.target), ...nearby(link.target, link.source)];
  return link;
}

/** What lights up with an item: a link's ends, or an object's links and neighbours. */
function relatedTo(doc, item, step) {
  if (item.kind === "link") return new Set([item, item.source, item.target]);
  if (item.kind !== "object") return new Set([item, item.object]);
  return new Set([item, ...linksOf(doc, item, step).flatMap((link) => [link, link.source, link.target])]);
}

/** The spans that an item rests on. A weak event has no passage, so its participants stand in for one. */
function evidenceOf(doc, item) {
  if (item.kind !== "object") return [...new Set([...item.spans, item.sentence].filter(Boolean))];
  const links = item.isEvent && !item.spans.length ? linksOf(doc, item, doc.actions.length) : [];
  return [...new Set([item, ...item.properties, ...links].flatMap((part) => part.spans))];
}
