// One row of the report's list of errors.

const verdictTag = (missing) => h(missing ? "span.verdict.missing" : "span.verdict.extra", {}, missing ? "missing" : "extra");

/** Which of a property's values an error names. With --overlap, the error may give it with other boundaries. */
const valueNamed = (values, text) =>
  values.find(({ value }) => value === text) ?? values.find(({ value }) => value.includes(text) || text.includes(value)) ?? values[0];

/** The object, property or link that an error is about. */
function itemOf(doc, { kind, type, subject, value, offset }) {
  const object = doc.byId.get(subject);
  if (kind === "object") return object;
  if (kind === "property") {
    const values = object.properties.filter(({ name }) => `${object.type}.${name}` === type);
    return values.find((one) => isInHistory(one) && holdsAt(one, offset)) ?? valueNamed(values, value ?? "") ?? object;
  }
  return doc.links.find((link) => link.type === type && link.source === object && link.target.id === value && holdsAt(link, offset));
}

/** Errors are listed in the text's order, each wrong object ahead of the facts that rest on it. */
const placeOf = (item) => (item.sentence?.start ?? item.spans[0]?.start ?? 0) + { object: 0, property: 0.1, link: 0.2 }[item.kind];

/** Two events can have the same trigger word, so it comes with the number that its badge shows. */
const fullName = (object) => (object.hasTrigger ? `${object.name} (${object.number})` : object.name);

/** When a changing link holds in each record. `side` is the record that `link` is in. */
function timing(link, side, sides) {
  const periods = sides.map((other) => {
    const [source, target] = [link.source, link.target].map((end) => (other === side ? end : side.partners.get(end)));
    return other.doc.links.filter((found) => found.type === link.type && found.source === source && found.target === target);
  });
  if (!periods.flat().some(isChanging)) return null;
  const words = (links) => links.map((found) => periodOf(found) || "always").join(", ") || "never";
  return sides.map(({ name }, i) => h("span.timing", {}, `${name}: ${words(periods[i])}`));
}

function errorRow(error, item, side, sides, choose) {
  const [key, name] = {
    object: () => [item.isEvent || item.isDocument ? "object" : item.type, fullName(item)],
    property: () => [item.name, item.value === item.object.name ? item.value : `${fullName(item.object)}: ${item.value}`],
    link: () => [item.type, `${fullName(item.source)} → ${fullName(item.target)}`],
  }[item.kind]();
  const when = [error.offset !== null && h("span.id", {}, ` at ${error.offset}`), item.kind === "link" && timing(item, side, sides)];
  return h("button.row", { onclick: choose }, verdictTag(error.missing), h("span.name", {}, h("span.key", {}, `${key} `), name, when));
}
