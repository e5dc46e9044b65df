// When each item of a document comes and goes in the replay. Step n is the state after n actions.

const exists = (item, step) => item.from <= step && step < (item.to ?? Infinity);
const isChanging = (link) => link.since !== undefined || link.until !== undefined;
/** A deleted link stays on show, dashed, until the action that deletes it has been seen. */
const isLeaving = (link, step) => link.to <= step && step <= link.deleted;

/** Gives each item its first step `from`, and a link or value that ends its `to`. An item that no action names appears with its text. */
function schedule({ actions, mentions, events, objects, links }) {
  actions.forEach(({ mention, object, property }, i) => {
    // An entry of a history may be copied from a mention that is still to come.
    for (const item of [!isInHistory(property) && mention, object]) if (item) item.from ??= i + 1;
    if (property && !isInHistory(property)) property.from = i + 1; // without a history, only the last value is kept
  });
  const stepAt = (offset) => actions.findIndex((action) => action.offset >= offset) + 1 || actions.length;
  for (const mention of mentions) mention.from ??= stepAt(mention.end);
  for (const object of objects) {
    object.from ??= object.spans.length ? stepAt(object.spans[0].start + 1) : 0;
    // A given object has its name from the outset, though the text may spell it only later.
    const isGiven = (property) => property.isSearched && object.properties.some(isInHistory);
    for (const property of object.properties.filter((property) => !isInHistory(property))) {
      property.from ??= Math.max(object.from, isGiven(property) ? 0 : (property.spans[0]?.from ?? 0));
    }
  }
  for (const span of events) span.from = Math.max(span.object?.from ?? 0, stepAt(span.start));
  scheduleChanges(actions, objects, links, stepAt);
}

/** The changes at one offset take effect together. Shown one by one, a move would put its subject in two places. */
function scheduleChanges(actions, objects, links, stepAt) {
  const isChange = ({ link, property }) => (link ? isChanging(link) : isInHistory(property));
  const changes = groupBy(actions.filter(isChange), (action) => action.offset);
  const firstSteps = new Map();
  actions.forEach((action, i) => {
    if (!action.link && !isChange(action)) return;
    action.together = isChange(action) ? changes.get(action.offset) : [action];
    if (action === action.together[0]) firstSteps.set(action.together, i + 1);
    if (!action.link) return;
    const step = firstSteps.get(action.together);
    if (action.action === "del_link") Object.assign(action.link, { to: step, deleted: i + 1 });
    else action.link.from ??= step;
  });
  const changeAt = (offset) => firstSteps.get(changes.get(offset)) ?? stepAt(offset);
  for (const link of links) {
    link.from = Math.max(link.source.from, link.target.from, link.from ?? (link.since ? changeAt(link.since) : 0));
    if (link.until !== undefined) link.to ??= changeAt(link.until);
  }
  for (const entry of objects.flatMap((object) => object.properties).filter(isInHistory)) {
    entry.from = Math.max(entry.object.from, changeAt(entry.since));
    if (entry.until !== undefined) entry.to = changeAt(entry.until);
  }
}
