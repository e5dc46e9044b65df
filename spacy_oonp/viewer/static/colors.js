// Colours for classes and link types. Within a document they all differ. Where possible, a name keeps its colour from
// one document to the next.

/** Gives, for a document's records, the colour of each name. The style sheet has `size` colours under `prefix`. */
function palette(namesOf, prefix, size) {
  const all = DATA.documents.flatMap((record) => [record, record.predicted ?? []].flat());
  const usual = new Map([...new Set(all.flatMap(namesOf))].map((name, i) => [name, i % size]));
  return (records) => {
    const names = [...new Set(records.flatMap(namesOf))];
    if (names.length > size) {
      // Hues are spread evenly, and neighbouring ones also differ in lightness.
      return new Map(names.map((name, i) => [name, `oklch(var(--lightness${i % 2}) 0.16 ${(360 * i) / names.length})`]));
    }
    const holders = Array.from({ length: size }, (_, i) => names.find((name) => usual.get(name) === i));
    for (const name of names) if (!holders.includes(name)) holders[holders.indexOf(undefined)] = name;
    return new Map(names.map((name) => [name, `var(--${prefix}${holders.indexOf(name)})`]));
  };
}

const classColors = palette(({ objects = [] }) => objects.filter((o) => o.number === undefined).map((o) => o.type), "class", 6);
const linkColors = palette(({ links = [] }) => links.map((link) => link.type), "link", 8);
const colorsOf = (...records) => ({ classes: classColors(records), links: linkColors(records) });
