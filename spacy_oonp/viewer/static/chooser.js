// Search, order and page through the documents. Only the one on show is ever drawn.

const NO_STAGES = { get: () => undefined, set: () => {}, keeps: () => true };

class Chooser {
  /**
   * `orders` holds each order's name and sort key. `remark` gives a note for a document's entry in the list, and `show`
   * draws a document with the search's matches. `stages` is the report's filter.
   */
  constructor({ orders, remark, show, stages = NO_STAGES }) {
    Object.assign(this, { orders, remark, show, stages });
    fill($("order"), Object.entries(orders).map(([value, { name }]) => h("option", { value }, name)));
    $("order").hidden = Object.keys(orders).length < 2;
    $("chooser").hidden = DATA.documents.length < 2;
    $("search").oninput = () => this.search();
    $("search").addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && $("search").blur());
    $("order").onchange = () => this.refresh();
    $("document").onchange = () => this.choose($("document").selectedIndex);
    $("previous").onclick = () => this.move(-1);
    $("next").onclick = () => this.move(1);
    onKeys({ j: () => this.move(1), k: () => this.move(-1), "/": () => $("search").focus() });
    window.onhashchange = () => this.follow();
  }

  /** Go to the place in the address. A document that it names is opened even if a filter there would hide it. */
  follow() {
    const { id, record, q = "", order, stage } = readAddress();
    $("order").selectedIndex = Math.max(0, Object.keys(this.orders).indexOf(order));
    $("search").value = !record || isFound(record, searchPattern(q)) ? q : "";
    this.stages.set(stage);
    if (record && !this.stages.keeps(record)) this.stages.set(undefined);
    if (record || id === undefined) return this.refresh(record);
    this.list();
    const first = h("button.control", { onclick: () => this.refresh() }, "Open the first");
    this.display(-1, [`This page has no document with the id “${id}”. It may have been left out when the page was made. `, first]);
  }

  /**
   * The document on show stays if it matches. After a search that found nothing, the one that the user was reading
   * comes back, and not one that happened to match the first few letters.
   */
  search() {
    const isLonger = this.query && $("search").value.startsWith(this.query);
    if (!isLonger) this.beforeSearch = this.current ?? this.beforeSearch;
    this.refresh(this.current ?? this.beforeSearch ?? this.lastShown);
  }

  /** List the documents again, and show `wanted` if it is among them, or else the first. */
  refresh(wanted) {
    this.list();
    this.open(Math.max(0, this.listed.indexOf(wanted)));
  }

  list() {
    const [pattern, { key }] = [searchPattern($("search").value), this.orders[$("order").value]];
    this.query = $("search").value;
    this.listed = DATA.documents.filter((record) => this.stages.keeps(record) && isFound(record, pattern));
    this.listed.sort((a, b) => key(a) - key(b));
    const opening = (record) => Array.from(record.text.slice(0, 100)).slice(0, 50).join("");
    const entry = (record) => [record.id, this.remark(record), opening(record)].filter(Boolean).join(" · ");
    fill($("document"), this.listed.map((record) => h("option", {}, entry(record))));
  }

  move(by) {
    const index = this.listed.indexOf(this.current) + by;
    if (this.listed[index]) this.choose(index);
  }

  choose(index) {
    this.beforeSearch = this.listed[index];
    this.open(index);
  }

  open(index) {
    const stage = this.stages.get();
    const order = $("order").selectedIndex > 0 && $("order").value;
    writeAddress(this.listed[index], { q: $("search").value, order, stage });
    const within = stage ? ` within the stage “${DATA.stages[stage]}”` : "";
    this.display(index, [DATA.documents.length ? `No document matches${within}.` : "There are no documents."]);
  }

  /** Show the listed document at `index`, or else `message`. */
  display(index, message) {
    const record = (this.current = this.listed[index]);
    $("document").selectedIndex = index;
    $("position").textContent = `${record ? index + 1 : 0} of ${this.listed.length}`;
    $("previous").ariaDisabled = index <= 0;
    $("next").ariaDisabled = index >= this.listed.length - 1;
    $("nothing").hidden = Boolean(record);
    fill($("nothing"), record ? [] : message);
    document.body.classList.toggle("empty", !record);
    if (!record) return;
    if (record !== this.lastShown) for (const panel of document.querySelectorAll(".scroll:not(#stages)")) panel.scrollTo(0, 0);
    this.lastShown = record;
    this.show(record, matchesIn(record.text, searchPattern($("search").value)));
  }
}
