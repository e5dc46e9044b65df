// The viewer: one state (document, step, selection), and panels that follow it.

const STEP_MILLISECONDS = 650;
const state = {};

function absentNote(record) {
  const absent = countAbsent(record);
  return absent ? `${count(absent, "value")} not in the text` : "";
}

function show(record, found) {
  const doc = readDocument(record, colorsOf(record));
  pause();
  Object.assign(state, { doc, step: doc.actions.length, selected: undefined, stepping: false });
  const swatches = (items, selector) =>
    [...groupBy(items, (item) => item.type)].map(([type, [{ color }]]) => h(selector, { color }, type));
  const eventClasses = new Set(doc.objects.filter((object) => object.isEvent).map((object) => object.type));
  const classOf = (object) => (object.isEvent && eventClasses.size > 1 ? { ...object, type: "Events" } : object); // one colour
  fill($("classes"), swatches(doc.objects.map(classOf), "span.swatch"));
  fill($("link-types"), swatches(doc.links, "span.swatch.line"));
  const holding = doc.links.filter((link) => link.until === undefined);
  const parts = [count(doc.objects.length, "object"), count(holding.length, "link")];
  const absent = absentNote(record);
  fill($("summary"), [h("b", {}, doc.id), parts.map((part) => h("span", {}, part)), absent && h("span.absent-value", {}, absent)]);
  const hasHistories = doc.objects.some((object) => object.properties.some(isInHistory));
  setClasses(document.querySelector("main"), { "roomy-records": hasHistories && !doc.links.length });
  $("replay").hidden = !doc.actions.length;
  $("slider").max = doc.actions.length;
  state.text = new TextPanel($("text"), doc, select, found);
  state.records = new RecordsPanel($("records"), doc, select);
  drawGraph();
  state.text.revealEvidence();
}

function drawGraph() {
  state.graph = new GraphPanel($("graph"), state.doc, select);
  state.graphWidth = $("graph").clientWidth;
  update();
}

function update() {
  const { doc, step, selected, stepping } = state;
  const action = stepping && !selected ? doc.actions[step - 1] : undefined;
  const current = selected ?? action?.item;
  const related = selected && selected.kind !== "mention" ? relatedTo(doc, selected, step) : undefined;
  const evidence = selected ? evidenceOf(doc, selected) : action ? placesOf(action) : [];
  for (const panel of [state.text, state.graph, state.records]) panel.update({ step, selected, current, related, evidence, stepping });
  fill($("caption"), selected ? selectionCaption(doc, selected) : action ? actionCaption(doc, step) : idleCaption(doc, step));
  $("slider").value = step;
  $("slider").ariaValueText = $("step").textContent = `Action ${step} of ${doc.actions.length}`;
  if (!current) return;
  state.text.revealEvidence(Boolean(action));
  state.graph.reveal(current);
  state.records.reveal(current);
}

/** What to highlight for an action: only text that the reader has reached. */
function placesOf({ action, mention, link, item, offset }) {
  // A change at a sentence's end rests on that sentence, which need not name anything.
  const sentence = (isInHistory(item) || link) && state.doc.sentences.get(offset);
  if (sentence || isInHistory(item)) {
    const isMade = action === "update" || (action === "new_link" && link.isRecorded);
    return [sentence, ...(isMade ? item.spans : [])].filter((span) => span && span.start < offset && span.kind !== "event");
  }
  if (mention && !link) return [mention];
  if (action === "del_link") return state.doc.mentions.filter((span) => span.end === offset);
  return (item?.spans ?? []).filter((span) => span.start <= offset && !(link && span.kind === "event"));
}

function select(item) {
  pause();
  Object.assign(state, { selected: item === state.selected ? undefined : item, stepping: false });
  if (!state.doc) return;
  update();
  const isPinned = getComputedStyle($("text-panel")).position === "sticky";
  if (state.selected && !isPinned) bringIntoView($("text-panel"), { below: document.querySelector("footer") });
}

function goTo(step) {
  if (!state.doc?.actions.length) return;
  step = Math.min(Math.max(step, 0), state.doc.actions.length);
  Object.assign(state, { step, selected: undefined, stepping: true });
  update();
}

function seek(step) {
  pause();
  goTo(step);
}

function pause() {
  state.timer = clearInterval(state.timer);
  $("play").textContent = "Replay";
}

function togglePlay() {
  if (state.timer || !state.doc?.actions.length) return pause();
  const last = state.doc.actions.length;
  goTo(state.step === last ? 0 : state.step + 1);
  state.timer = setInterval(() => (state.step < last ? goTo(state.step + 1) : pause()), STEP_MILLISECONDS);
  $("play").textContent = "Pause";
}

const orders = { file: { name: "File order", key: () => 0 } };
// A document's doubt is the figure that `oonp review` ranks by. Those without one go last.
if (DATA.scored) orders.doubt = { name: "Least certain first", key: (record) => -(record.doubt ?? -1) };

$("slider").oninput = () => seek($("slider").valueAsNumber);
$("back").onclick = () => seek(state.step - 1);
$("forward").onclick = () => seek(state.step + 1);
$("play").onclick = togglePlay;
$("whole-graph").onclick = () => select(undefined);
$("graph").onclick = (event) => event.target.matches("svg, #graph") && select(undefined);
onKeys({ ArrowLeft: $("back").onclick, ArrowRight: $("forward").onclick, " ": togglePlay, Escape: () => select(undefined) });
new ResizeObserver(() => state.doc && $("graph").clientWidth !== state.graphWidth && drawGraph()).observe($("graph"));
new Chooser({ orders, remark: absentNote, show }).follow();
