// Where a case's time goes: kernels, transfers, the host, and regions.

/** @typedef {{label: string, colour: string, mean: number, doubts: Doubts}} Slice */

const PHASES = [
    {name: "building", label: "building programs", colour: "host-2"},
    {name: "other calls", label: "other OpenCL calls", colour: "host"},
    {name: "waiting", label: "waiting for the device", colour: "host-1"},
    {name: "mapped", label: "with a buffer mapped", colour: "host-3"},
    {name: "rest", label: "the rest", colour: "host-4"},
    {name: "overhead", label: "clgauge's timing", colour: "idle"},
];

/** @param {string} label @param {string} colour @param {(Measurement | undefined)[]} parts @returns {Slice} */
function sliceOf(label, colour, ...parts) {
    const doubts = {kind: "total", estimated: parts.some(part => part?.estimated),
                    partial: parts.some(part => part?.partial)};
    return {label, colour, doubts, mean: parts.reduce((sum, part) => sum + (part?.mean ?? 0), 0)};
}

/**
 * The wall time is split only where the device's whole busy time is known.
 * @param {Test} test
 */
function wallSlices(test) {
    const wall = oneOf(test, "wall_time");
    const busy = oneOf(test, "device_busy");
    const hasOneDevice = allOf(test, "device_busy").length === 1;
    if (!wall || !busy || !hasOneDevice || busy.partial || busy.count !== wall.count || busy.mean > wall.mean) {
        return [sliceOf("wall clock", "wall", wall)];
    }
    return [sliceOf("device busy", "wall", busy),
            {...sliceOf("host alone", "idle", wall, busy), mean: wall.mean - busy.mean}];
}

/** @param {Test} test */
function deviceSlices(test) {
    const colours = ["kernel", "kernel-1", "kernel-2", "kernel-3", "kernel-4", "kernel-5"];
    const kernels = wholesOf(test, "kernel").sort((a, b) => b.mean - a.mean);
    const rest = kernels.length > colours.length ? kernels.splice(colours.length - 1) : [];
    return [...kernels.map((kernel, index) => sliceOf(fullName(kernel), colours[index], kernel)),
            kernels.length > 0 ? sliceOf(`${rest.length} more kernels`, "kernel-5", ...rest)
                : sliceOf("kernels", "kernel", oneOf(test, "all_kernels")),
            sliceOf("transfers", "transfer", oneOf(test, "all_transfers"))];
}

/** @param {Test} test */
function timeChart(test) {
    const host = PHASES.map(({name, label, colour}) => sliceOf(label, colour, namedOf(test, "phase", name)));
    const rows = Object.entries({"wall clock": wallSlices(test), device: deviceSlices(test), host})
        .map(([title, slices]) => ({title, slices: slices.filter(slice => slice.mean > 0)}))
        .filter(row => row.slices.length > 0);
    const valueOf = (/** @type {Slice} */ slice) => markOf(slice.doubts) + amountText(slice.mean, "ns");
    const bars = rows.flatMap(row => row.slices.map(slice => ({
        ...slice, values: rows.map(each => each === row ? slice.mean : null),
        tips: rows.map(() => `${slice.label}: ${valueOf(slice)}`)})));
    const axis = {unit: "ns", min: 0, title: test.iterations > 1 ? "mean" : ""};
    const chart = bars.length > 1 &&
        barChart("Where the time goes", rows.map(row => row.title), axis, bars, {stacked: true});
    return chart && element("div", {}, chart,
        ...rows.map(row => legend(row.slices.map(slice => ({...slice, value: valueOf(slice)})))),
        caption((test.iterations > 1 ? "The bars are means, since medians do not add up. " : "") +
                "Commands that overlap each count in full."));
}

/**
 * By the console's rules.
 * @param {Test} test @param {Measurement} time
 */
function ratesOf(test, time) {
    if (time.partial || time.kind !== "total" || time.sum <= 0) {
        return "";
    }
    /** @param {number | undefined} count @param {number} ns @param {string} unit */
    const rate = (count, ns, unit) => count && ns > 0 && markOf(time) + amountText(count * 1e9 / ns, unit, 3);
    if (time.subject === "transfer") { // a map or a migration may move nothing
        return dotted(time.bytes && amountText(Math.round(perCall(test, time.bytes)), "B"),
                      time.name !== "map" && time.name !== "migrate" && rate(time.bytes, time.sum, "B/s"));
    }
    return time.subject === "wall_time" || time.subject === "all_kernels"
        ? dotted(rate(test.bytes, time.median, "B/s"), rate(test.items, time.median, "items/s")) : "";
}

/**
 * Says how a part can be longer than the wall time, by the console's rules.
 * @param {Test} test @param {Measurement | undefined} part @param {number | undefined} whole
 */
function reasonForExcess(test, part, whole) {
    if (!part || !whole || part.median / whole < 1.005) {
        return "";
    }
    const busy = oneOf(test, "device_busy");
    const isOfDevice = part.subject !== "region" && part.subject !== "call";
    const isOver = isOfDevice && busy && busy.median > whole && allOf(test, "device_busy").length === 1;
    return isOver && test.stopped ? "timed in other calls, which events slow"
        : isOver && !busy.estimated ? "the device's timer runs fast"
        : isOfDevice && oneOf(test, "all_kernels")?.estimated ? "scaled up from a few launches"
        : "these ran side by side";
}

/** @param {Test} test */
function timeTable(test) {
    const once = test.iterations === 1;
    const wall = oneOf(test, "wall_time")?.median;
    /** @type {Child[][]} */
    const rows = [];
    /**
     * @param {string} text @param {number} depth @param {Measurement | undefined} time
     * @param {string} colour @param {number} [whole] @param {string} [remark]
     */
    const add = (text, depth, time, colour, whole, remark = reasonForExcess(test, time, whole)) => {
        const label = rowLabel(text, depth, time);
        label.classList.toggle("total", depth === 0);
        const {first, median, p99, max} = time?.commands ?? {};
        const share = shareCell(time, whole, colour);
        const rest = once ? [share, ...[first, median, p99, max].map(ns => ns !== undefined && amountText(ns, "ns"))]
            : [reachText(time), share, figureText(time, "p99")];
        rows.push([label, time?.calls !== undefined && countText(perCall(test, time.calls)), figureText(time),
                   ...rest,
                   time && remarkCell(dotted(ratesOf(test, time), time.estimated && marginText(time), remark))]);
    };

    const bound = test.warnings?.some(warning => warning.kind === "launch_bound") ? "bound by launching" : "";
    allOf(test, "wall_time").forEach((time, _, all) =>
        add(all.length > 1 ? time.key : "wall clock", 0, time, "wall", undefined, bound));
    const overhead = oneOf(test, "overhead");
    if (overhead && !test.stopped && allOf(test, "phase").length === 0 && overhead.median >= (wall ?? 0) / 100) {
        add("clgauge's timing", wall === undefined ? 0 : 1, overhead, "idle", wall);
    }
    for (const subject of ["kernel", "transfer"]) {
        const total = oneOf(test, `all_${subject}s`);
        const parts = allOf(test, subject);
        if (parts.length > 0 || (total && (subject === "kernel" || total.sum > 0))) {
            add(`${subject}s`, 0, total, subject, wall);
        }
        for (const whole of parts.filter(part => !part.variant)) {
            add(fullName(whole), 1, whole, subject, wall);
            parts.filter(part => part.variant && part.name === whole.name && part.region === whole.region)
                .forEach(part => add(part.variant ?? "", 2, part, subject, wall));
        }
    }
    const devices = allOf(test, "device_busy").filter(busy => busy.variant);
    wholesOf(test, "device_busy").forEach(busy =>
        devices.length > 0 ? add("devices busy", 0, busy, "wall") : add("device busy", 0, busy, "wall", wall));
    devices.forEach(busy => add(busy.variant ?? "", 1, busy, "wall", wall));

    const phases = allOf(test, "phase");
    const hostTime = phases.reduce((sum, phase) => sum + phase.median, 0); // of several threads, it exceeds the wall's
    for (const [title, parts] of Object.entries({"host time": phases, "OpenCL calls": allOf(test, "call")})) {
        const spent = parts.filter(part => part.max > 0);
        if (spent.length > 0) {
            add(title, 0, undefined, "host");
        }
        const more = spent.length > 7 ? spent.splice(6).length : 0;
        spent.forEach(part => add(PHASES.find(({name}) => name === part.name)?.label ?? part.name ?? part.key, 1, part,
                                  "host", hostTime));
        if (more > 0) {
            add(`${more} more, under Every key`, 1, undefined, "host");
        }
    }

    if (overhead && test.stopped && test.devices?.length && overhead.median >= (wall ?? 0) / 20) {
        add("added by timing", 0, overhead, "idle", undefined, overhead.estimated ? "" : "not in the wall clock");
    }

    const headings = once ? ["", "calls", "total", "share", "first", "median", "p99", "max", ""]
        : ["", "calls", "median", "±", "share", "p99", ""];
    const repeatsHeadline = once && rows.length === 1 && wall !== undefined && !rows[0][headings.length - 1];
    return repeatsHeadline ? [] : [table(headings, rows), caption([
        rows.length > 1 && wall !== undefined && "The device's shares are of the wall time.",
        phases.length > 0 && `The host's shares are of the host time${test.stopped ? " in the timed calls" : ""}.`,
        once && rows.some(row => row[5]) && "Median, p99 and max are of single commands after the first.",
    ].filter(Boolean).join(" "))];
}

/** @param {Test} test */
function timeSection(test) {
    return section("time", "Where the time goes", timeChart(test), ...timeTable(test));
}

/** @param {Test} test */
function regionsSection(test) {
    const paths = new Set([...allOf(test, "region"), ...allOf(test, "region_device")].map(region => region.name ?? ""));
    const parentOf = (/** @type {string} */ path) => {
        let end = path.length;
        do {
            end = path.lastIndexOf("/", end - 1);
        } while (end > 0 && !paths.has(path.slice(0, end)));
        return end > 0 ? path.slice(0, end) : null;
    };
    const regions = [...paths].map(path => ({path, parent: parentOf(path)}));
    const undisturbed = oneOf(test, "wall_time")?.median;
    const wall = undisturbed && undisturbed + ((test.stopped && oneOf(test, "overhead")?.median) || 0);
    /** @param {string | null} parent @param {number} depth @returns {Child[][]} */
    const rowsUnder = (parent, depth) => regions.filter(region => region.parent === parent).flatMap(({path}) => {
        const [host, device] = ["region", "region_device"].map(subject => namedOf(test, subject, path));
        const row = [rowLabel(parent === null ? path : path.slice(parent.length + 1), depth, host, device),
                     host?.calls !== undefined && countText(perCall(test, host.calls)),
                     figureText(host), reachText(host), shareCell(host, wall, "host"),
                     figureText(device), reachText(device), shareCell(device, wall, "kernel"),
                     remarkCell(reasonForExcess(test, host, wall) || reasonForExcess(test, device, wall))];
        return [row, ...rowsUnder(path, depth + 1)];
    });
    return paths.size > 0 && section("regions", "Regions",
        table(["", "calls", "host", "±", "of the wall time", "device", "±", "of the wall time", ""],
              rowsUnder(null, 0)),
        test.iterations > 1 && caption("Medians of each iteration's total."));
}
