// Draws the tables that C++ has built, each with its chart. Their rows are those that a terminal shows.

/** A subject's colours are variables of page.css. A bar's shade picks one of them. */
const SUBJECT_COLOURS = new Map(Object.entries({
    wall_time: ["wall"], device_busy: ["wall"], all_kernels: ["kernel"], all_transfers: ["transfer"],
    kernel: ["kernel", "kernel-1", "kernel-2", "kernel-3", "kernel-4", "kernel-5"], transfer: ["transfer"],
    phase: ["host", "host-2", "host-1", "host-3", "host-4", "idle"], call: ["host"], region: ["host"],
    region_device: ["kernel"], device_idle: ["host"], stage_host: ["host"], stage_device: ["kernel"],
}));
const RAIL_COLOURS = ["power", "kernel", "transfer", "host", "host-2", "kernel-3", "wall", "kernel-2", "host-3"];

/** @param {number} subject */
function subjectColour(subject, shade = 0) {
    return SUBJECT_COLOURS.get(subjectNames[subject])?.[shade] ?? "idle";
}

/** @param {Table} model */
function drawTable({columns = [], rows = [], looks = [], captions = []}) {
    const drawn = table(columns, rows.map(([depth, subject, percent, ...cells]) => cells.map((text, column) => {
        if (text && column === 0) {
            return element("span", {class: depth === 0 ? "label total" : "label", style: `--depth: ${depth}`}, text);
        }
        if (text && columns[column] === "share") {
            const bar = element("i", {style: `width: ${percent}%; background: var(--${subjectColour(subject)})`});
            return element("span", {}, text, element("span", {class: "meter"}, bar));
        }
        return column === columns.length - 1 ? remarkCell(text) : text;
    })));
    if (drawn) {
        const lines = drawn.querySelectorAll("tbody tr");
        looks.forEach(([row, classes]) => lines[row].setAttribute("class", classes));
        for (const cell of drawn.querySelectorAll(".summary td:first-child")) {
            const button = fill(element("button", {type: "button", title: "Show them"}), [...cell.childNodes]);
            button.addEventListener("click", () => drawn.classList.add("unfolded"));
            cell.append(button);
        }
    }
    return [drawn, ...captions.map(caption)];
}

/** @param {Table} model */
function barsOf({bars = []}) {
    return bars.map(([subject, shade, ns, group = "", label = "", mark = ""]) =>
        ({group, label, ns, colour: subjectColour(subject, shade), value: mark + amountText(ns, "ns")}));
}

/** @param {Test} test */
function timeSection({times}) {
    const slices = barsOf(times ?? {}).filter(slice => slice.ns > 0);
    const groups = [...new Set(slices.map(slice => slice.group))];
    const bars = slices.map(slice => ({...slice, values: groups.map(group => group === slice.group ? slice.ns : null),
                                       tips: groups.map(() => `${slice.label}: ${slice.value}`)}));
    const isSingle = times?.columns?.includes("total");
    const chart = bars.length > 1 &&
        barChart("Where the time goes", groups, {unit: "ns", min: 0, title: isSingle ? "" : "mean"}, bars, {stacked: true});
    return times && section("time", "Where the time goes",
        chart && element("div", {}, chart, ...groups.map(group => legend(slices.filter(slice => slice.group === group))),
            caption((isSingle ? "" : "The bars are means, since medians do not add up. ") +
                    "Commands that overlap each count in full.")),
        ...drawTable(times),
        chart && caption("Shares are of the wall time" +
                         (groups.includes("host") ? ", but those of the host time and the OpenCL calls are of the host time." : ".") +
                         (isSingle ? " Median, p99 and max are of single commands after the first." : "")));
}

/** @param {Test} test */
function adviceSection({advice = [], verdict}) {
    const cards = advice.map(({headline, rule, message, sites}) => element("li", {},
        element("b", {}, headline), element("span", {class: "tag faint"}, rule), element("p", {}, message),
        ...sites.map(site => element("code", {}, site))));
    return section("advice", "Advice", cards.length > 0 && element("ol", {}, ...cards),
        verdict !== undefined && element("p", {}, verdict));
}

/** @param {Test} test */
function loopSection({loop}) {
    return loop && section("loop", "The loop", ...(loop.summary ?? []).map(([text]) => element("p", {}, text)),
        ...drawTable(loop));
}

/**
 * Draws series against the seconds from the start.
 * @param {string} title @param {Axis} y @param {Line[]} lines
 */
function chartOverTime(title, y, lines) {
    const xs = lines.flatMap(line => line.points.map(point => point.x));
    const [min, max] = [Math.min(...xs), Math.max(...xs)];
    return xs.length > 0 && lineChart(title, {unit: "s", title: "time from the start", ...min < max && {min, max}}, y, lines);
}

/** @param {StoredTest} stored @param {string} key @returns {Point[]} */
function seriesOf(stored, key) {
    return (stored.series?.[key]?.points ?? []).map(([x, y]) => ({x, y}));
}

/** @param {StoredTest} stored @param {[string, string]} curve */
function latencyChart(stored, [key, label]) {
    const points = seriesOf(stored, key);
    const {deadline, count} = stored.measurements[key];
    /** @type {Line[]} */
    const lines = [{label, colour: "kernel", style: "area", points}];
    if (deadline !== undefined && points.length > 0) {
        const ends = [points[0], points[points.length - 1]].map(({x}) => ({x, y: deadline}));
        const late = points.filter(point => Number(point.y) > deadline);
        lines.push({label: "deadline", colour: "warning", style: "limit", points: ends});
        if (late.length > 0) {
            lines.unshift({label: "over the deadline", colour: "bad", style: "dots", points: late});
        }
    }
    const chart = chartOverTime("Frame latency", {unit: "ns", title: "latency", min: 0}, lines);
    return chart && element("div", {}, chart,
        points.length < count && caption("Each step shows the worst of the frames in its stretch of time."));
}

/**
 * A stage's bars stand side by side, since its host and device times may overlap.
 * @param {Table} frames
 */
function stagesChart(frames) {
    const bars = barsOf(frames);
    const stages = [...new Set(bars.map(bar => bar.group))];
    const kinds = [...new Map(bars.map(bar => [bar.label, bar.colour]))].map(([label, colour]) => {
        const own = stages.map(stage => bars.find(bar => bar.group === stage && bar.label === label));
        return {label, colour, values: own.map(bar => bar?.ns ?? null), tips: own.map(bar => `${label}: ${bar?.value}`)};
    });
    const chart = bars.length > 0 && barChart("Stages", stages, {unit: "ns", title: "median of a frame", min: 0}, kinds);
    return chart && element("div", {}, chart, legend(kinds));
}

/** @param {Test} test */
function framesSection(test) {
    const {frames} = test;
    return frames && section("frames", "Frames",
        element("p", {class: "phrases"}, ...(frames.summary ?? []).map(([text, tone = ""]) => element("b", {class: tone}, text))),
        ...(frames.curves ?? []).map(curve => whenStored(test, stored => latencyChart(stored, curve))),
        ...drawTable(frames), stagesChart(frames));
}

/** @param {Test} test */
function powerSection(test) {
    const {power} = test;
    return power && section("power", "Power",
        whenStored(test, stored => chartOverTime("Power over time", {unit: "W", title: "power", min: 0},
            (power.curves ?? []).map(([key, label], index) => ({label, points: seriesOf(stored, key),
                colour: RAIL_COLOURS[index % RAIL_COLOURS.length], style: index === 0 ? "area" : "steps"})))),
        ...drawTable(power), caption("Energy is for one iteration, or for the whole of a program."));
}

/** @param {Test} test */
function standingsSection({standings}) {
    return standings && section("standings", "Implementations", ...drawTable(standings));
}

/**
 * Each trial takes its tip from its row of the table.
 * @param {NonNullable<StoredTest["search"]>} search @param {Table} model
 */
function searchChart({trials, unit, objective, strategy}, {rows = []}) {
    const tried = trials.map((trial, index) => ({...trial, tip: dotted(...rows[index].slice(3))}))
        .filter(trial => trial.invalidity !== "constraints");
    const points = tried.flatMap(({value, tip}, index) => value === undefined ? [] : [{x: index + 1, y: value, tip}]);
    const moreIsBetter = trials.some(trial => trial.more_is_better);
    let [least, most] = [Infinity, 0];
    const records = points.map(({x, y}) => {
        [least, most] = [Math.min(least, y), Math.max(most, y)];
        return {x, y: moreIsBetter ? most : least};
    });
    return points.length > 1 && lineChart("The search",
        {unit: "count", title: `evaluation (strategy: ${strategy})`, whole: true, min: 1, max: tried.length},
        {unit: unit || "count", title: objective, log: most / least >= 4},
        [{label: "best so far", colour: "kernel", style: "steps", points: records},
         {label: "trials", colour: "wall", style: "dots", points}]);
}

/** @param {Test} test */
function searchSection(test) {
    const {search = {}, trials} = test;
    return section("search", trials ? "The search" : "Tunables",
        trials && whenStored(test, stored => stored.search && searchChart(stored.search, trials)),
        ...drawTable(search),
        trials && folded(`Every point (${countText(trials.rows?.length ?? 0)})`, () => drawTable(trials)[0]));
}
