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
        if (WORDY_COLUMNS.includes(columns[column])) {
            return text && element("span", {}, ...breakable(text));
        }
        return column === columns.length - 1 ? remarkCell(text) : text;
    })));
    if (drawn) {
        const lines = drawn.querySelectorAll("tbody tr");
        looks.forEach(([row, classes]) => lines[row].setAttribute("class", classes));
        for (const cell of drawn.querySelectorAll(".summary td:first-child")) {
            const button = fill(element("button", {type: "button", title: "Show them"}), [...cell.childNodes]);
            button.addEventListener("click", () => {
                drawn.classList.add("unfolded");
                drawn.focus({preventScroll: true}); // The button goes away, and the keyboard must not lose its place.
            });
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

/**
 * Draws series against the seconds from `origin`.
 * @param {string} title @param {string} origin @param {Axis} y @param {Line[]} lines
 */
function chartOverTime(title, origin, y, lines) {
    const xs = lines.flatMap(line => line.points.map(point => point.x));
    const [min, max] = [Math.min(...xs), Math.max(...xs)];
    return xs.length > 0 && lineChart(title, {unit: "s", title: `time from ${origin}`, ...min < max && {min, max}}, y, lines);
}

/** @param {StoredTest} stored @param {string} key @returns {Point[]} */
function seriesOf(stored, key) {
    return (stored.series?.[key]?.points ?? []).map(([x, y]) => ({x, y}));
}

/** @param {Test} test */
function powerSection(test) {
    const {power} = test;
    return power && section("power", "Power",
        whenStored(test, stored => chartOverTime("Power over time", "the start of measuring", {unit: "W", title: "power", min: 0},
            (power.curves ?? []).map(([key, label], index) => ({label, points: seriesOf(stored, key),
                colour: RAIL_COLOURS[index % RAIL_COLOURS.length], style: index === 0 ? "area" : "steps"})))),
        ...drawTable(power), caption("Energy is for one iteration, or for the whole of a program."));
}
