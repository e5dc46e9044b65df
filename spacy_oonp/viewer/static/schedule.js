// When each item of a document comes and goes in the replay. Step n is the state after n actions.

const exists = (item, step) => item.from <= step && step < (item.to ?? Infinity);
const isChanging = (link) => link.since !== undefined || link.until !== undefined;
/** A deleted link stays on show, dashed, until the action that deletes it has been seen. */
const isLeaving = (link, step) => link.to <= step && step <= link.deleted;

/** Gives each item its first step `from`, and a link that ends its `to`. An item that no action names appears with its text. */
function schedule({ actions, mentions, events, objects, links }) {
  actions.forEach(({ mention, object, property }, i) => {
    for (const item of [mention, object]) if (item) item.from ??= i + 1;
    if (property) property.from = i + 1; // the record keeps only the last value
  });
  const stepAt = (offset) => actions.findIndex((action) => action.offset >= offset) + 1 || actions.length;
  for (const mention of mentions) mention.from ??= stepAt(mention.end);
  for (const object of objects) {
    object.from ??= object.spans.length ? stepAt(object.spans[0].start + 1) : 0;
    for (const property of object.properties) property.from ??= Math.max(object.from, property.spans[0]?.from ?? 0);
  }
  for (const span of events) span.from = Math.max(span.object?.from ?? 0, stepAt(span.start));
  scheduleLinks(actions, links, stepAt);
}

/** The changes at one offset take effect together. Shown one by one, a move would put its subject in two places. */
function scheduleLinks(actions, links, stepAt) {
  const changes = groupBy(actions.filter(({ link }) => link && isChanging(link)), (action) => action.offset);
  const firstSteps = new Map();
  actions.forEach((action, i) => {
    if (!action.link) return;
    action.together = isChanging(action.link) ? changes.get(action.offset) : [action];
    if (action === action.together[0]) firstSteps.set(action.together, i + 1);
    const step = firstSteps.get(action.together);
    if (action.action === "del_link") Object.assign(action.link, { to: step, deleted: i + 1 });
    else action.link.from ??= step;
  });
  const changeAt = (offset) => firstSteps.get(changes.get(offset)) ?? stepAt(offset);
  for (const link of links) {
    link.from = Math.max(link.source.from, link.target.from, link.from ?? (link.since ? changeAt(link.since) : 0));
    if (link.until !== undefined) link.to ??= changeAt(link.until);
  }
}
