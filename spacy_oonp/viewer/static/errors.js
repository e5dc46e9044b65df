// One row of the report's list of errors.

const verdictTag = (missing, isEnd = false) =>
  h(missing ? "span.verdict.missing" : "span.verdict.extra", {}, (missing ? "missing" : "extra") + (isEnd ? " end" : ""));

/** Which of a property's values an error names. With --overlap, the error may give it with other boundaries. */
const valueNamed = (values, text) =>
  values.find(({ value }) => value === text) ?? values.find(({ value }) => value.includes(text) || text.includes(value)) ?? values[0];

/** The entry of a history that begins at an offset, or else the one that ends there. Several may begin in one sentence. */
function entryAt(entries, offset, text) {
  const begun = entries.filter(({ since }) => since === offset);
  const isMeant = ({ isUnnamed, value }) => (text === null ? isUnnamed : !isUnnamed && value === text);
  return begun.find(isMeant) ?? begun[0] ?? entries.find(({ until }) => until === offset);
}

/** Whether an error is about the end of a value, and not about the value itself. */
const isAboutEnd = ({ stage, offset }, item) => isInHistory(item) && (stage === "change_end" || (offset !== null && offset !== item.since));

/** The object, property or link that an error is about. */
function itemOf(doc, { kind, type, subject, value, offset }) {
  const object = doc.byId.get(subject);
  if (kind === "object") return object;
  if (kind === "property") {
    const values = object.properties.filter(({ name }) => `${object.type}.${name}` === type);
    const entries = values.filter(isInHistory);
    const entry = offset === null ? entries.find((one) => holdsAt(one, null)) : entryAt(entries, offset, value);
    return entry ?? valueNamed(values, value ?? "") ?? object;
  }
  return doc.links.find((link) => link.type === type && link.source === object && link.target.id === value && holdsAt(link, offset));
}

/** Errors are listed in the text's order, each wrong object ahead of the facts that rest on it. */
function placeOf({ error, item }) {
  const start = isInHistory(item) ? (error.offset ?? item.since) : (item.sentence?.start ?? item.spans[0]?.start ?? 0);
  return start + { object: 0, property: 0.1, link: 0.2 }[item.kind];
}

/** Two events can have the same trigger word, so it comes with the number that its badge shows. */
const fullName = (object) => (object.hasTrigger ? `${object.name} (${object.number})` : object.name);

/** The links, or the entries of a history, that say the same as `item` in another record. */
function periodsIn(other, item, side) {
  const partner = (object) => (other === side ? object : side.partners.get(object));
  if (item.kind === "property") {
    const isSame = (found) => found.name === item.name && found.isUnnamed === item.isUnnamed && found.value.toLowerCase() === item.value.toLowerCase();
    return partner(item.object)?.properties.filter(isSame) ?? [];
  }
  return other.doc.links.filter((found) => found.type === item.type && found.source === partner(item.source) && found.target === partner(item.target));
}

/** When a changing link or value holds in each record. `side` is the record that `item` is in. */
function timing(item, side, sides) {
  const periods = sides.map((other) => periodsIn(other, item, side));
  // Values count as equal in more spellings than this page knows, so it cannot say that one never holds.
  if (item.kind === "property" && periods.some((own) => !own.length)) return null;
  if (!periods.flat().some(isChanging)) return null;
  const words = (own) => own.map((found) => periodOf(found) || "always").join(", ") || "never";
  return sides.map(({ name }, i) => h("span.timing", {}, `${name}: ${words(periods[i])}`));
}

function errorRow(error, item, side, sides, choose) {
  const [key, name] = {
    object: () => [item.isEvent || item.isDocument ? "object" : item.type, fullName(item)],
    property: () => [item.name, item.value === item.object.name ? item.value : [`${fullName(item.object)}: `, valueText(item)]],
    link: () => [item.type, `${fullName(item.source)} → ${fullName(item.target)}`],
  }[item.kind]();
  const isTimed = item.kind === "link" || (isInHistory(item) && error.offset !== null);
  const when = [error.offset !== null && h("span.id", {}, ` at ${error.offset}`), isTimed && timing(item, side, sides)];
  return h("button.row", { onclick: choose }, verdictTag(error.missing, isAboutEnd(error, item)), h("span.name", {}, h("span.key", {}, `${key} `), name, when));
}
