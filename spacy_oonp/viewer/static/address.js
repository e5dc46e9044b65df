// The open document and the filters are kept in the address, as in page.html#id=us-37&q=bicycle, so that they survive
// a reload and can be sent to someone else.

const namesakes = groupBy(DATA.documents, (record) => record.id);

/** `record` is the document that `id` names, if the page has it. `copy` tells apart documents with one id. */
function readAddress() {
  const hash = location.hash.slice(1);
  const place = Object.fromEntries(new URLSearchParams(hash));
  const typedId = new URLSearchParams(hash.replaceAll("+", "%2B")).get("id"); // a typed + need not stand for a space
  const records = namesakes.get(place.id) ?? namesakes.get(typedId);
  return { ...place, record: records?.[(place.copy ?? 1) - 1] };
}

function writeAddress(record, settings) {
  if (location.protocol === "about:") return; // a notebook's frame has no address
  const copy = record && namesakes.get(record.id).indexOf(record) + 1;
  const place = { id: DATA.documents.length > 1 && record?.id, copy: copy > 1 && copy, ...settings };
  const hash = String(new URLSearchParams(Object.entries(place).filter(([, value]) => value)));
  if (hash !== location.hash.slice(1)) history.replaceState(null, "", `#${hash}`);
}
