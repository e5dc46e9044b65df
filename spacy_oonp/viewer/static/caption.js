// The two lines under the panels: what is selected, or what the reader has just done.

const ACTION_NAMES = {
  new_object: "New", assign: "Assign", skip: "Skip", update: "Update", clear: "Clear", new_link: "New link", del_link: "Delete link",
};

const strong = (text) => h("b", {}, h("bdi", {}, text));
const quote = (span) => (span.kind === "event" ? "passage" : h("bdi", {}, `“${span.name}”`));
const scored = (score) => score !== undefined && h("span.scored", {}, "score ", scoreTag(score));
const captionLines = (tag, first, second) => [h("p.first", {}, tag && h("span.tag", {}, tag), first), h("p.second", {}, second)];

function located(doc, span) {
  const page = pageOf(doc, span);
  return h("span.quote", {}, quote(span), h("small", {}, ` ${span.start}–${span.end}`, page !== undefined && `, page ${page}`));
}

function describe(item) {
  if (item.kind === "link") {
    return [strong(item.source.name), h("span.relation", { color: item.color }, ` ${item.type} → `), strong(item.target.name)];
  }
  if (item.kind === "property") return [item.name, " of ", strong(item.object.name), " = ", strong(valueText(item)), parsedTag(item)];
  return [strong(item.name), identityTag(item)];
}

function selectionCaption(doc, item) {
  const tag = { object: item.type, link: "Link", property: "Property", mention: item.label }[item.kind];
  const spans = evidenceOf(doc, item);
  let lead = item.kind === "link" && !item.isRecorded ? "No evidence is recorded. Its ends: " : "Evidence: ";
  if (item.kind === "link" && item.sentence) lead = "No evidence is recorded. Its ends, and the sentence that made it: ";
  if (spans.some((span) => span.isSearchHit)) lead = "Found by searching the text: ";
  if (item.kind === "mention") lead = item.object || item.properties.length ? "Not read yet: " : "Part of no object: ";
  let nowhere = item.isAbsent ? "This value is not in the text." : "The record ties this to no place in the text.";
  if (item.unmentioned) nowhere = "The text never mentions this object.";
  if (item.since === 0 && isInHistory(item)) nowhere = "It holds before the first sentence.";
  if (item.isDocument) nowhere = "This object stands for the whole text.";
  return captionLines(
    tag,
    [describe(item), periodOf(item) && h("span.aside", {}, `holds ${periodOf(item)}`), scored(item.score)],
    spans.length ? [lead, spans.map((span) => located(doc, span))] : nowhere,
  );
}

/** Says that the reader is not done with this character yet, or that the graph already shows changes still to come. */
function progress(doc, step) {
  const action = doc.actions[step - 1];
  const { offset, together = [] } = action;
  if (together.length > 1) return ` · change ${together.indexOf(action) + 1} of ${together.length} that take effect together`;
  const more = doc.actions.slice(step).filter((later) => later.offset === offset).length;
  return more ? ` · ${count(more, "more action")} here` : "";
}

function actionCaption(doc, step) {
  const { action, by, rule, offset, mention, object, property, name, item, score } = doc.actions[step - 1];
  let what = item && describe(item);
  if (action === "new_object" && object) what = [!isNamedByClass(object) && `${object.type} `, strong(object.name)];
  if (action === "assign" && mention && object) what = [quote(mention), " to ", strong(object.name)];
  if (isInHistory(property)) {
    const before = action === "clear" ? property : object.properties.find((other) => other.name === name && other.entry === property.entry - 1 && other.until === offset);
    if (action === "clear") what = [name, " of ", strong(object.name), " has no value now"];
    what = [what, before && h("span.aside", {}, "was ", h("bdi", {}, valueText(before)))];
  }
  const isReplaced = action === "update" && object && !isInHistory(property) && property?.from !== step;
  if (isReplaced) {
    // The record keeps only the last value, which this one is not.
    const hasOthers = object.properties.some((other) => other.name === name);
    const note = h("span.aside", {}, property ? "replaced later" : hasOthers ? "left out in the end" : "empty in the end");
    what = [name, " of ", strong(object.name), mention && [" = ", strong(mention.name)], note];
  }
  const actors = { rule: `By the rule ${rule ?? ""}`, limit: "By the link’s limit: a new target replaced the oldest" };
  const actor = doc.traced ? (actors[by] ?? "By the reader") : "Derived from the record’s offsets";
  // A fact has one score, which is the record's. The trace's own probability is shown only where no fact is made.
  const makesFact = ["new_object", "new_link", "update"].includes(action) && !isReplaced;
  const chance = !makesFact && score !== undefined ? `, with probability ${score.toFixed(2)}` : "";
  const first = [what, makesFact && scored(item?.score)];
  return captionLines(ACTION_NAMES[action], first, `${actor}${chance} · at character ${offset}${progress(doc, step)}`);
}

function idleCaption(doc, step) {
  if (step < doc.actions.length) return captionLines(null, "Nothing has been read yet.", "Press → for the first action.");
  const keys = [doc.actions.length && "← → step", doc.actions.length && "Space plays", "Tab and Enter select", "Esc clears"];
  if (DATA.documents.length > 1) keys.unshift("J K documents");
  const hint = isCrowded(doc) ? "Click an object to follow its links one by one." : "Click an object, a link or a mention to see its evidence.";
  return captionLines(null, hint, h("span.keys", {}, keys.filter(Boolean).join(" · ")));
}
