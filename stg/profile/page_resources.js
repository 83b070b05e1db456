// Renders the time, allocation and heap profiles. This script is appended to page.js.

const MAX_FUNCTIONS = 25;
const COLOURED_BANDS = 6;
const FUNCTION_COLUMNS = [
  ["self time", "self_nanoseconds", "self_nanoseconds"], ["total time", "nanoseconds", "self_nanoseconds"],
  ["self allocation", "self_bytes", "self_bytes"], ["total allocation", "bytes", "self_bytes"],
].map(([title, key, selfKey]) => ({ title, key, selfKey }));

function drawFunctions(functions, sortKey) {
  const totals = FUNCTION_COLUMNS.map(({ selfKey }) => sum(functions.map(entry => entry[selfKey])));
  const sorted = [...functions].sort((a, b) => b[sortKey] - a[sortKey] || b.self_bytes - a.self_bytes);
  const headings = FUNCTION_COLUMNS.map(({ title, key }) =>
    createHtml("button", { onclick: () => drawFunctions(functions, key) }, title));
  fillTable("functions", ["function", ...headings], sorted.slice(0, MAX_FUNCTIONS).map(entry => [
    createHtml("td", {}, createHtml("b", {}, entry.function), " ", createHtml("span", { class: "scope" }, entry.file)),
    ...FUNCTION_COLUMNS.map(({ key }, i) =>
      createHtml("td", { class: entry[key] ? undefined : "zero" }, formatPercentage(entry[key], totals[i])))]));
  headings[FUNCTION_COLUMNS.findIndex(({ key }) => key === sortKey)].parentNode.setAttribute("aria-sort", "descending");
}

const buildWeightedTree = (stacks, key) => buildStackTree(stacks.map(stack => ({ frames: stack.frames, weight: stack[key] })));

function drawCalls({ functions, call_stacks }) {
  getElement("functions-section").hidden = !functions.length;
  drawFunctions(functions, "self_nanoseconds");
  for (const [id, key, format] of [
    ["time-flame", "nanoseconds", nanoseconds => formatDuration(nanoseconds / 1e9)],
    ["allocation-flame", "bytes", formatBytes],
  ]) {
    const root = buildWeightedTree(call_stacks, key);
    getElement(`${id}-section`).hidden = !root.weight;
    drawFlame(id, format, root);
  }
}

// The largest bands of the largest census have colours, and the others are drawn as one.
function drawBands(heap, key, end) {
  const getKind = i => `band band-${i < COLOURED_BANDS ? i : "other"}`;
  drawBars(key, heap[key].map(({ name, bytes }, i) => ({ name, amount: bytes, kind: getKind(i) })), formatBytes);
  const names = heap[key].slice(0, COLOURED_BANDS).map(band => band.name);
  const samples = [{ seconds: 0, live_bytes: 0, [key]: [] }, ...heap.samples, heap].sort((a, b) => a.seconds - b.seconds);
  const getTop = (sample, i) => i === names.length ? sample.live_bytes
    : sum(sample[key].filter(band => names.slice(0, i + 1).includes(band.name)).map(band => band.bytes));
  drawChart(`${key}-chart`, "Live heap, over CPU time", samples.map(sample => sample.live_bytes), formatBytes, y => {
    const getEdge = i => samples.map(sample => `${toTimeX(sample.seconds, end)},${y(getTop(sample, i))}`);
    return [...[...names, "other"].map((name, i) => createSvg("polygon",
      { class: getKind(i < names.length ? i : COLOURED_BANDS), points: [...getEdge(i), ...getEdge(i - 1).reverse()].join(" ") },
      createSvg("title", {}, name))), ...createTimeAxis(end)];
  });
}

const createStep = ({ name, location, objects, variable }) => createHtml("li", {}, name,
  location && " at ", createHtml("span", { class: "location" }, location),
  objects > 1 ? ` (${formatCount(objects)} of them)` : "", variable && ", variable ", createHtml("b", {}, variable));

function drawHeap({ heap, seconds }) {
  for (const id of ["structures-section", "bands-section"]) getElement(id).hidden = !heap;
  if (!heap) return;
  getElement("census").textContent = `${formatBytes(heap.live_bytes)} were live at the ` +
    `${heap.overflowed ? "heap overflow" : "largest census"}, after ${formatDuration(heap.seconds)}.`;
  fillTable("structures", ["path from a root", "objects", "size", "share"],
    heap.structures.slice(0, MAX_FRAMES).map(({ path, objects, bytes }) => [
      createHtml("td", {}, createHtml("ol", {}, ...path.map(createStep))), createCountCell(objects),
      createHtml("td", {}, formatBytes(bytes)), createHtml("td", {}, formatPercentage(bytes, heap.live_bytes))]));
  drawFlame("heap-flame", formatBytes, buildWeightedTree(heap.stacks, "bytes"));
  for (const key of ["by_type", "by_function"]) drawBands(heap, key, seconds.total);
}
