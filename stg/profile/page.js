// Renders the profile JSON that follows this script. Names from the program are only inserted as
// text, never as HTML.

const MAX_ROWS = 500;
const MAX_FRAMES = 10;
const FLAME_ROW_PIXELS = 24;
const MIN_FLAME_FRACTION = 0.001;
const CHART = { width: 600, height: 220, left: 58, right: 22, top: 12, bottom: 26 };

const getElement = id => document.getElementById(id);
const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const findMaximum = numbers => numbers.reduce((a, b) => Math.max(a, b), 0);
const formatCount = number => number.toLocaleString("en-US");
const describeCount = (count, noun, suffix = "") => [formatCount(count), `${noun}${count === 1 ? "" : "s"}${suffix}`];
const formatCompact = number => number.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const formatPercentage = (part, total) => `${(total ? 100 * part / total : 0).toFixed(1)}%`;
const formatDuration = seconds => seconds >= 1 ? `${formatCompact(seconds)} s` : `${formatCompact(seconds * 1000)} ms`;
const formatBytes = count => count >= 1e9 ? `${formatCompact(count / 1e9)} GB`
  : count >= 1e6 ? `${formatCompact(count / 1e6)} MB`
  : count >= 1e3 ? `${formatCompact(count / 1e3)} kB` : `${count} B`;

function populateElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.onclick = value;
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const createHtml = (tag, attributes, ...children) => populateElement(document.createElement(tag), attributes, children);
const createSvg = (tag, attributes, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Returns a stacked bar. `parts` are pairs of a CSS class and an amount.
const createStackedBar = (parts, width = "100%") =>
  createHtml("div", { class: "stacked-bar", style: `width: ${width}` }, ...parts.map(([kind, amount]) =>
    createHtml("div", { class: kind, style: `width: ${formatPercentage(amount, sum(parts.map(part => part[1])))}` })));

const createCallers = (callers = []) => createHtml("span", { class: "callers" },
  callers.map((caller, i) => `from ${caller.function}${i ? "" : ` (${caller.location})`}`).join(", "));

// `rows` are arrays of cells.
const fillTable = (id, headings, rows) => getElement(id).replaceChildren(
  createHtml("thead", {}, createHtml("tr", {}, ...headings.map(heading => createHtml("th", { scope: "col" }, heading)))),
  createHtml("tbody", {}, ...rows.map(cells => createHtml("tr", {}, ...cells))));

// ---- The summary

function drawSummary(profile) {
  const { totals, seconds, options } = profile;
  document.title = `${profile.program} - Reprise profile`;
  getElement("command").textContent = [profile.program, ...profile.arguments].join(" ");
  getElement("settings").textContent = [
    `Chunks of ${formatCount(options.chunk_bytes)} bytes; a copy limit of ${options.copy_limit_words} words.`,
    profile.sites.some(site => site.sampled) ? "Counts are exact; frames, stacks, sizes and depths are sampled." : "",
    profile.complete ? "" : "The program was killed; this is the last profile that it saved.",
  ].join(" ");
  getElement("totals").append(...[
    describeCount(totals.captures, "capture"), describeCount(totals.resumes, "resume"),
    describeCount(totals.words_copied, "word", " copied"), describeCount(totals.chunks_relinked, "chunk", " relinked"),
    [formatBytes(totals.peak_heap_bytes), "of heap at most"], [formatDuration(seconds.total), "of CPU time"],
  ].map(([value, label]) =>
    createHtml("div", { class: "total" }, createHtml("b", {}, value), createHtml("span", {}, label))));

  const parts = ["mutator", "collector", "continuations", "profiler"].map(part => [part, seconds[part]]);
  const legend = parts.map(([part, amount]) =>
    createHtml("span", {}, createHtml("i", { class: part }), `${part} ${formatPercentage(amount, seconds.total)}`));
  getElement("time").append(createStackedBar(parts), createHtml("div", { class: "legend" }, ...legend));

  getElement("advice-section").hidden = !profile.advice.length;
  getElement("advice").append(...profile.advice.slice(0, MAX_ROWS).map(({ location, text, callers }) =>
    createHtml("li", {}, createHtml("span", { class: "location" }, location), text, createCallers(callers))));
}

// ---- The table of sites

const createCountCell = count => createHtml("td", { class: count ? undefined : "zero" }, formatCount(count));

function createSiteCell(site) {
  const title = [site.operation, site.function && `in ${site.function}`].filter(Boolean).join(" ");
  return createHtml("td", {}, createHtml("button", { class: "location" }, site.location), ` ${title}`,
    createCallers(site.callers), createHtml("code", {}, site.source));
}

function createWordsCell(site, profile) {
  const parts = [["capture", site.words_captured], ["resume", site.words_resumed], ["thaws", site.words_thawed]];
  return createHtml("td", {}, createHtml("b", {}, formatCount(site.words_copied)),
    createStackedBar(parts, formatPercentage(site.words_copied, profile.sites[0].words_copied)));
}

const makeColumn = (title, value, cell = site => createCountCell(value(site))) => ({ title, value, cell });
const makePhaseColumn = (title, phase, key) => ({ ...makeColumn(title, site => site[key]), phase });
const WORDS_COLUMN = makeColumn("in all", site => site.words_copied, createWordsCell);
const COLUMN_GROUPS = [
  ["", makeColumn("site", site => site.location, createSiteCell), makeColumn("captures", site => site.captures)],
  ["resumed", ...["never", "once", "many"].map(frequency =>
    makeColumn(frequency, site => site[`resumed_${frequency}`]))],
  ["words copied", WORDS_COLUMN, makePhaseColumn("at capture", "capture", "words_captured"),
    makePhaseColumn("at resume", "resume", "words_resumed"), makePhaseColumn("by thaws", "thaws", "words_thawed")],
  ["", makeColumn("relinked", site => site.chunks_relinked)],
  ["depth in frames", ...["p50", "p90", "p99"].map(rank => makeColumn(rank, site => site.depth[rank]))],
  ["", makeColumn("time", site => site.seconds,
    (site, profile) => createHtml("td", {}, formatPercentage(site.seconds, profile.seconds.total)))],
];
const COLUMNS = COLUMN_GROUPS.flatMap(group => group.slice(1));

const compareValues = (a, b) => typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b;

// `view` holds the sort column, the sort direction and the selected site.
function drawSites(profile, view) {
  const sortBy = sortColumn => {
    view.descending = sortColumn === view.column ? !view.descending : sortColumn !== COLUMNS[0];
    view.column = sortColumn;
    drawSites(profile, view);
    getElement("sites").querySelector("[aria-sort] button").focus();
  };
  const selectSite = site => {
    view.site = site === view.site ? null : site;
    drawSites(profile, view);
    drawDetails(profile, view.site);
  };
  const order = view.descending ? "descending" : "ascending";
  const sorted = [...profile.sites].sort((a, b) =>
    (view.descending ? -1 : 1) * compareValues(view.column.value(a), view.column.value(b)));
  getElement("sites").replaceChildren(
    createHtml("thead", {},
      createHtml("tr", {}, ...COLUMN_GROUPS.map(([title, ...columns]) =>
        createHtml("th", { scope: "colgroup", colspan: columns.length }, title && createHtml("span", {}, title)))),
      createHtml("tr", {}, ...COLUMNS.map(tableColumn =>
        createHtml("th", { scope: "col", "aria-sort": tableColumn === view.column ? order : undefined },
          createHtml("button", { onclick: () => sortBy(tableColumn) },
            tableColumn.phase ? createHtml("i", { class: tableColumn.phase }) : "", tableColumn.title))))),
    createHtml("tbody", {}, ...sorted.slice(0, MAX_ROWS).map(site =>
      createHtml("tr", { class: site === view.site ? "selected" : undefined, onclick: () => selectSite(site) },
        ...COLUMNS.map(tableColumn => tableColumn.cell(site, profile))))));
  if (sorted.length > MAX_ROWS)
    getElement("more-sites").textContent = `These are the first ${MAX_ROWS} of ${formatCount(sorted.length)}.`;
}

function drawResumes(resumes) {
  getElement("resumes-section").hidden = !resumes.length;
  fillTable("resumes", ["site", "resumes", "one-shot"], resumes.slice(0, MAX_ROWS).map(resume =>
    [createSiteCell(resume), createCountCell(resume.resumes), createCountCell(resume.one_shot_resumes)]));
}

// ---- The flame graph

// Each of `stacks` has `frames` and a `weight`, and a `site` if it ends at one.
function buildStackTree(stacks) {
  const createNode = (name, parent, isSite) => ({ name, parent, isSite, weight: 0, children: new Map() });
  const root = createNode("all", null, true);
  for (const { frames, weight, site } of stacks.filter(stack => stack.weight)) {
    let node = root;
    root.weight += weight;
    (site ? [...frames, site] : frames).forEach((name, depth) => {
      if (!node.children.has(name)) node.children.set(name, createNode(name, node, depth === frames.length));
      node = node.children.get(name);
      node.weight += weight;
    });
  }
  return root;
}

const getHue = node => node.isSite ? 222
  : 14 + [...node.name].reduce((hash, character) => (hash * 31 + character.codePointAt(0)) % 997, 0) % 34;

// The `zoomed` node and its ancestors span the full width.
function drawFlame(id, format, root, zoomed = root) {
  const boxes = [];
  let rows = 0;
  const addBox = (node, row, left, width) => {
    rows = Math.max(rows, row + 1);
    const label = `${node.name}: ${format(node.weight)}, ${formatPercentage(node.weight, root.weight)}`;
    boxes.push(createHtml("button", {
      title: label, onclick: () => drawFlame(id, format, root, node),
      style: `top: ${row * FLAME_ROW_PIXELS}px; left: ${100 * left}%; width: ${100 * width}%; --hue: ${getHue(node)}`,
    }, node.name));
  };
  const addDescendants = (node, row, left) => {
    for (const child of [...node.children.values()].sort((a, b) => b.weight - a.weight)) {
      const width = child.weight / zoomed.weight;
      if (width < MIN_FLAME_FRACTION) break;
      addBox(child, row, left, width);
      addDescendants(child, row + 1, left);
      left += width;
    }
  };
  const ancestors = [];
  for (let node = zoomed; node; node = node.parent) ancestors.unshift(node);
  ancestors.forEach((node, row) => addBox(node, row, 0, 1));
  addDescendants(zoomed, ancestors.length, 0);
  getElement(id).replaceChildren(...boxes);
  getElement(id).style.height = `${rows * FLAME_ROW_PIXELS}px`;
}

// ---- Charts

// Returns round tick values from 0 to at least `maxValue`, spaced at least `minStep` apart.
function computeTicks(maxValue, minStep) {
  const roughStep = Math.max(maxValue / 5, minStep);
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = [1, 2, 5, 10].map(factor => factor * power).find(candidate => candidate >= roughStep);
  return Array.from({ length: Math.max(Math.ceil(maxValue / step), 1) + 1 }, (_, i) => i * step);
}

const toChartX = fraction => CHART.left + fraction * (CHART.width - CHART.left - CHART.right);
const toChartY = fraction => CHART.height - CHART.bottom - fraction * (CHART.height - CHART.top - CHART.bottom);
const createAxisLabel = (x, text) => createSvg("text", { x, y: CHART.height - 8, "text-anchor": "middle" }, text);

// `draw` receives the scale from a value to its y coordinate, and returns the SVG marks.
function drawChart(id, description, values, format, draw) {
  const ticks = computeTicks(findMaximum(values), 1);
  const y = value => toChartY(value / ticks.at(-1));
  getElement(id).replaceChildren(createSvg("svg",
    { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": description },
    ...ticks.flatMap(tick => [
      createSvg("line", { class: "rule", x1: toChartX(0), x2: toChartX(1), y1: y(tick), y2: y(tick) }),
      createSvg("text", { x: CHART.left - 8, y: y(tick) + 4, "text-anchor": "end" }, format(tick))]),
    ...draw(y)));
}

function drawSizes(sites) {
  const MIN_COLUMNS = 8, MAX_LABELS = 12;
  const counts = Array(MIN_COLUMNS).fill(0);
  for (const size of sites.flatMap(site => site.sizes)) {
    const bits = Math.round(Math.log2(size.max_words + 1));
    while (counts.length <= bits) counts.push(0);
    counts[bits] += size.captures;
  }
  const getBucketMinimum = bits => Math.floor(2 ** (bits - 1));
  const x = bits => toChartX(bits / counts.length);
  drawChart("sizes", "Captures by size", counts, formatCompact, y => counts.flatMap((count, bits) => [
    createSvg("rect",
      { class: "column", x: x(bits) + 2, width: x(1) - x(0) - 4, y: y(count), height: y(0) - y(count), rx: 2 },
      createSvg("title", {},
        `${formatCount(count)} of ${formatCount(getBucketMinimum(bits))} to ${formatCount(2 ** bits - 1)} words`)),
    createAxisLabel(x(bits), bits % Math.ceil(counts.length / MAX_LABELS) ? "" : formatCount(getBucketMinimum(bits)))]));
}

const toTimeX = (seconds, end) => toChartX(end ? seconds / end : 0);
const createTimeAxis = end => computeTicks(end, 1e-6).filter(tick => tick <= end).map(tick =>
  createAxisLabel(toTimeX(tick, end), formatDuration(tick)));

function drawTimeline(id, description, timeline, key, format) {
  const end = timeline.at(-1).seconds;
  const x = seconds => toTimeX(seconds, end);
  drawChart(id, description, timeline.map(sample => sample[key]), format, y => {
    const points = timeline.map(sample => `${x(sample.seconds)},${y(sample[key])}`).join(" ");
    const area = `${x(timeline[0].seconds)},${y(0)} ${points} ${x(end)},${y(0)}`;
    return [createSvg("polygon", { class: "area", points: area }),
      createSvg("polyline", { class: "line", points }),
      ...createTimeAxis(end)];
  });
}

// ---- Details and overflows

// Each of `rows` has a `name`, an `amount` and the CSS class `kind`. They are in descending order.
function drawBars(id, rows, format) {
  const total = sum(rows.map(row => row.amount));
  getElement(id).replaceChildren(...rows.slice(0, MAX_FRAMES).flatMap(({ name, title, amount, kind }) => [
    createHtml("span", { class: "name", title: title ?? name }, name),
    createStackedBar([[kind, 1]], formatPercentage(amount, rows[0].amount)),
    createHtml("span", {}, format(amount)),
    createHtml("span", { class: "scope" }, formatPercentage(amount, total))]));
}

const drawFrames = frames => drawBars("frames",
  frames.map(frame => ({ name: frame.function, title: frame.file, amount: frame.words, kind: "capture" })), formatCount);

// Draws the details of `site`, or of all sites if `site` is null.
function drawDetails(profile, site) {
  const sites = site ? [site] : profile.sites;
  for (const scope of document.querySelectorAll("h2 .scope"))
    scope.textContent = site ? `at ${site.location}` : "at all sites";
  drawFlame("flame", words => describeCount(words, "word").join(" "), buildStackTree(sites.flatMap(({ stacks, location }) =>
    stacks.map(({ frames, words }) => ({ frames, weight: words, site: location })))));
  drawResumes((site ?? profile).resume_sites);
  drawFrames((site ?? profile).frames);
  drawSizes(sites);
}

function drawOverflows({ totals, overflows }) {
  getElement("overflow-totals").textContent =
    `${formatCount(totals.stack_overflows)} to a new chunk, and ` +
    `${formatCount(totals.stack_underflows)} back to an older one.`;
  getElement("overflows").hidden = !overflows.length;
  fillTable("overflows", ["location", "overflows", "of the same chunk again"],
    overflows.slice(0, MAX_FRAMES).map(overflowSite => [
      createHtml("td", {}, createHtml("span", { class: "location" }, overflowSite.location),
        ` in ${overflowSite.function} `,
        createHtml("span", { class: "hot" }, overflowSite.hot ? "hot chunk boundary" : "")),
      createCountCell(overflowSite.overflows), createCountCell(overflowSite.repeats)]));
}

document.addEventListener("DOMContentLoaded", () => {
  const profile = JSON.parse(getElement("profile").textContent);
  drawSummary(profile);
  for (const id of ["sites-section", "flame-section", "details-section"]) getElement(id).hidden = !profile.sites.length;
  drawSites(profile, { column: WORDS_COLUMN, descending: true, site: null });
  drawDetails(profile, null);
  drawCalls(profile);
  drawHeap(profile);
  drawTimeline("heap", "Heap in use, over CPU time", profile.timeline, "heap_bytes", formatBytes);
  drawTimeline("copying", "Words copied, over CPU time", profile.timeline, "words_copied", formatCompact);
  drawOverflows(profile);
});
