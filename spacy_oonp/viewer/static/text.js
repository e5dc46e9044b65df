// The text, cut wherever a span begins or ends, so that overlapping and discontinuous spans need no nesting.

class TextPanel {
  /** `found` holds the search's matches, and `other` is a document whose spans may be highlighted here too. */
  constructor(panel, doc, select, found, other = doc) {
    Object.assign(this, { panel, doc });
    const spans = [doc, other].flatMap(({ mentions, events, sentences }) => [...mentions.flatMap(piecesOf), ...events, ...sentences.values()])
      .concat(found, doc.pages);
    const offsets = [0, doc.length, ...spans.flatMap(({ start, end }) => [start, end])];
    const cuts = [...new Set(offsets)].filter((cut) => cut <= doc.length).sort((a, b) => a - b);
    const positions = new Map(cuts.map((cut, i) => [cut, i]));
    this.segments = cuts.slice(1).map((end, i) => ({ start: cuts[i], end, mentions: [], events: [] }));
    const under = (span) => this.segments.slice(positions.get(span.start), positions.get(span.end));
    for (const mention of doc.mentions.toSorted((a, b) => a.end - a.start - (b.end - b.start))) {
      for (const segment of new Set(piecesOf(mention).flatMap(under))) segment.mentions.push(mention);
    }
    for (const event of doc.events) for (const segment of under(event)) segment.events.push(event);
    for (const segment of found.flatMap(under)) segment.isFound = true;

    this.badges = new Map(doc.events.map((event) => [event, this.badge(event, select)]));
    const pages = new Map(doc.pages.map((page) => [page.start, this.pageMark(page)]));
    const content = this.segments.map((segment) => {
      segment.element = h(segment.isFound ? "span.found" : "span", {}, doc.slice(segment));
      if (segment.mentions.length) this.makeClickable(segment, select);
      const opening = segment.events.filter((event) => event.start === segment.start);
      return [pages.get(segment.start), opening.map((event) => this.badges.get(event)), segment.element];
    });
    fill(panel, [h("div.text", { dir: "auto" }, content)]);
  }

  pageMark({ number }) {
    const mark = h("span.page-mark");
    mark.dataset.name = `Page ${number}`; // not copied with the text
    return mark;
  }

  badge(event, select) {
    const title = event.number === undefined ? "Passage" : `${event.object?.type ?? event.label ?? "Event"} ${event.number}`;
    const badge = h("span.badge", { title, onclick: () => event.object && select(event.object) });
    badge.dataset.name = event.object?.hasTrigger ? event.number : title; // not copied with the text
    return badge;
  }

  /** Where spans overlap, each further click goes on to the next. */
  makeClickable({ element, mentions }, select) {
    const meaning = (mention) => {
      const { object, properties } = mention;
      // In a weak record, several objects may have the value that stands here.
      if (object) return [object, ...properties.filter((property) => property.isSearched && property.object !== object)];
      return properties.length ? properties : [mention];
    };
    element.title = mentions.map(({ label, name, start, end }) => `${label} “${name}” ${start}–${end}`).join("\n");
    element.onclick = () => {
      const items = [...new Set(mentions.flatMap((mention) => (exists(mention, this.step) ? meaning(mention) : [mention])))];
      select(items[(items.indexOf(this.selected) + 1) % items.length]);
    };
  }

  update({ step, selected, evidence = [], differs = () => false }) {
    const read = step < this.doc.actions.length ? (this.doc.actions[step - 1]?.offset ?? 0) : Infinity;
    Object.assign(this, { step, selected, read });
    const isPassage = ({ kind }) => kind === "event" || kind === "sentence";
    const passages = evidence.filter(isPassage);
    const pieces = evidence.filter((span) => !isPassage(span)).flatMap(piecesOf);
    for (const segment of this.segments) {
      const mentions = segment.mentions.filter((mention) => exists(mention, step));
      const ownerOf = (mention) => mention.object ?? mention.properties.find((p) => p.from <= step)?.object;
      const owner = mentions.map(ownerOf).find(Boolean);
      segment.element.style.setProperty("--color", owner?.color ?? "var(--faint)");
      setClasses(segment.element, {
        mention: segment.mentions.length,
        owned: owner,
        value: owner && !mentions.some((mention) => mention.object),
        stacked: segment.mentions.length > 1,
        passage: segment.events.some((event) => exists(event, step)),
        unread: segment.end > read,
        evidence: pieces.some((piece) => overlaps(piece, segment)),
        lit: passages.some((passage) => overlaps(passage, segment)),
        differs: segment.mentions.some(differs),
      });
    }
    for (const [event, badge] of this.badges) setClasses(badge, { unread: !exists(event, step) });
  }

  /** Scroll to the evidence or a match unless some is in sight, or during the replay to where the reader is. */
  revealEvidence(followReader = false) {
    const found = [".evidence", ".lit", ".found"].map((selector) => [...this.panel.querySelectorAll(selector)]).find((all) => all.length);
    if (followReader) reveal(this.panel, this.segments.findLast((segment) => segment.start < this.read)?.element);
    else if (!found?.some((element) => inSight(this.panel, element))) reveal(this.panel, found?.[0]);
  }
}
