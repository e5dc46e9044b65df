// Each object has a card. A link is listed once: under its event if it points at one, or else under its source.

const homeOf = (link) => (link.target.isEvent && !link.source.isEvent ? link.target : link.source);
const parsedTag = ({ parsed }) => parsed && [" ", h("span.parsed", { title: "The parsed value" }, parsed)];
const absentTag = ({ isAbsent }) => isAbsent && [" ", h("span.absent-value", {}, "not in the text")];
const unmentionedTag = ({ unmentioned }) => unmentioned && [" ", h("span.unmentioned", {}, "not mentioned")];
const valueText = ({ value, isUnnamed }) => (isUnnamed ? h("i", { title: "The text does not name the value" }, value) : value);
const identityTag = ({ kb_id, kb_score }) =>
  kb_id && [" ", h("span.identity", { title: "Its id in the knowledge base" }, kb_id, kb_score !== undefined && [" ", scoreTag(kb_score)])];

class RecordsPanel {
  /** `tag` may add an element to an item's row. */
  constructor(panel, doc, select, tag = () => null) {
    Object.assign(this, { panel, rows: new Map(), cards: new Map(), periods: new Map() });
    const row = (selector, item, ...content) => {
      const button = h(selector, { onclick: () => select(item) }, content, tag(item), scoreTag(item.score));
      this.rows.set(item, button);
      return button;
    };
    const linksAt = groupBy(doc.links, homeOf);
    const period = (item) => isChanging(item) && this.periods.set(item, h("span.timing")).get(item);
    const propertyRow = (property) => {
      const value = h("span.name", {}, valueText(property), parsedTag(property), absentTag(property), period(property));
      return row("button.row.property", property, h("span.key", {}, property.name), value);
    };
    const linkRow = (link) => {
      const name = homeOf(link) === link.source ? ["→ ", link.target.name, absentTag(link.target)] : [link.source.name, absentTag(link.source)];
      return row("button.row.link", link, h("span.key", { color: link.color }, link.type), h("span.name", {}, name, period(link)));
    };
    const card = (object) => {
      const links = [...groupBy(linksAt.get(object) ?? [], (link) => link.type).values()].flat();
      const element = h("div.card", { color: object.color },
        row("button.row.head", object, h("span.name", {}, object.name, identityTag(object), unmentionedTag(object)), object.id !== object.name && h("span.id", {}, object.id)),
        object.properties.map(propertyRow),
        links.map(linkRow),
      );
      this.cards.set(object, element);
      return element;
    };
    const classes = groupBy(doc.objects.toSorted((a, b) => b.isDocument - a.isDocument || b.isEvent - a.isEvent), (object) => object.type);
    this.groups = [...classes].map(([type, objects]) => {
      return [objects, h("div.group", {}, h("h3", {}, type), h("div.cards", {}, objects.map(card)))];
    });
    this.note = h("p.note", {}, doc.objects.length ? "Nothing has been read yet." : "No objects.");
    fill(panel, [this.note, this.groups.map(([, element]) => element)]);
  }

  update({ step, selected, current = selected }) {
    for (const [item, row] of this.rows) {
      row.hidden = step < item.from;
      row.ariaPressed = item === selected;
      setClasses(row, { current: item === current, ended: step >= item.to });
    }
    for (const [item, element] of this.periods) element.textContent = periodOf(step >= item.to ? item : { since: item.since });
    for (const [object, card] of this.cards) card.hidden = !exists(object, step);
    for (const [objects, group] of this.groups) group.hidden = !objects.some((object) => exists(object, step));
    this.note.hidden = this.groups.some(([, group]) => !group.hidden);
  }

  reveal(item) {
    reveal(this.panel, item?.kind === "object" ? this.cards.get(item) : this.rows.get(item));
  }
}
