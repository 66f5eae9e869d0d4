// A report of results: the columns of its list, and the sections of each case.

/**
 * From top to bottom. A section gives nothing when the case has nothing for it.
 * @returns {((test: Test, tests: Test[]) => Child)[]}
 */
function caseSections() {
    return [problemsOf, headlineOf, standingsSection, searchSection, framesSection, timeSection, regionsSection,
            distributionSection, scalingSection, powerSection, measurementsSection, notesSection];
}

/** @type {{title: string, find: (test: Test) => Measurement | undefined, statistic: "median" | "p99"}[]} */
const RESULT_COLUMNS = [
    {title: "wall clock", find: test => oneOf(test, "wall_time"), statistic: "median"},
    {title: "kernels", find: test => oneOf(test, "all_kernels"), statistic: "median"},
    {title: "transfers", find: test => oneOf(test, "all_transfers"), statistic: "median"},
    {title: "frame p99", find: test => oneOf(test, "frame_latency"), statistic: "p99"},
    {title: "energy", find: totalEnergyOf, statistic: "median"},
];

/** @param {Results} results @returns {Report} */
function resultsReport(results) {
    const tests = testsOf(results);
    return {
        kind: "results",
        context: contextOf(results),
        notices: [results.complete === false && message("Incomplete", "warning", "The run had not reached its end.")],
        headings: RESULT_COLUMNS.map(column => column.title),
        entries: tests.map(test => ({
            name: test.name,
            status: test.status,
            leads: Boolean(test.search ?? test.standings),
            words: [test.name, ...deviceNames(test), ...wholesOf(test, "kernel").map(fullName)].join("\n"),
            cells: RESULT_COLUMNS.map(({find, statistic}) => {
                const measurement = find(test);
                const lacksMark = measurement?.partial && markOf(measurement) !== ">";
                return {text: figureText(measurement, statistic) + (lacksMark ? " (partial)" : ""),
                        value: measurement?.[statistic]};
            }),
            detail: () => [element("h2", {}, test.name, statusTag(test.status)), caption(circumstancesOf(test)),
                           ...caseSections().map(make => make(test, tests))],
        })),
    };
}

/** @param {{devices?: Device[]}} holder */
function deviceNames({devices = []}) {
    return devices.map(device => device.name);
}

/** @param {Results} results */
function contextOf({context = {}}) {
    const {version, date, command = [], host = {}, devices = []} = context;
    const quoted = command.map(word => /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
    const lines = [
        element("code", {}, quoted.join(" ")),
        dotted(host.name, host.system, host.processor, version && `clgauge ${version}`),
        ...devices.map(device => dotted(device.name, device.platform, device.driver && `driver ${device.driver}`))];
    const title = dotted(...deviceNames(context), host.name, date?.replace("T", " ").replace("Z", " UTC"));
    return [folded(title || "About this run", () => element("div", {}, ...lines.map(line => element("p", {}, line))))];
}

/** @param {Test} test */
function circumstancesOf(test) {
    const {stopped, batch = 1, host} = test;
    const iterations = counted(test.iterations, "iteration") + (batch > 1 ? ` of ${counted(batch, "call")}` : "");
    return dotted(...deviceNames(test), typeof host === "string" ? host : host?.name,
                  test.whole_program ? "a whole program" : test.iterations > 0 && iterations,
                  test.cold && "cold caches",
                  stopped?.reason === "precision" &&
                      `${stopped.time} time within ${+(stopped.precision * 100).toPrecision(6)}%`,
                  stopped?.reason === "max_time" && "out of time");
}

/**
 * What to read before the numbers.
 * @param {Test} test
 */
function problemsOf(test) {
    const {errors = [], warnings = []} = test;
    return element("div", {id: "problems"},
        ...errors.map(error => message("Error", hasFailed(test) ? "bad" : "faint", error)),
        ...(showsNumbers(test) ? warnings : []).map(warning => message("Warning", "warning", warning.message)),
        !showsNumbers(test) ? caption("A case that failed shows no timings.")
            : hasFailed(test) && caption("The program failed. These figures are of what ran until then."));
}

/** @param {Test} test */
function headlineOf(test) {
    /** @param {string} title @param {Measurement | undefined} figure @param {string} spread */
    const tileOf = (title, figure, spread) => tile(title, figureText(figure), dotted(spread, ...doubtsOf(figure)));
    const times = RESULT_COLUMNS.slice(0, 3).map(({title, find}) => {
        const time = find(test);
        return time?.calls !== 0 && tileOf(title, time, time && time.count > 1 ? `median ${reachText(time)}` : "total");
    });
    const energy = totalEnergyOf(test);
    const cold = showsNumbers(test) && test.cold_ns !== undefined ? amountText(test.cold_ns, "ns") : "";
    return tiles(...times, tileOf("energy", energy, marginText(energy)), tile("cold call", cold, "wall clock"));
}

/** @param {Test} test */
function measurementsSection(test) {
    /** @param {Measurement[]} measurements */
    const tableOf = measurements => table(["key", "samples", "min", "median", "±", "mean", "p99", "max"],
        measurements.map(each => {
            const spread = (/** @type {"min" | "mean" | "p99" | "max"} */ statistic) =>
                each.count > 1 && figureText(each, statistic);
            return [rowLabel(each.key, 0, each), countText(each.count), spread("min"), figureText(each),
                    reachText(each), spread("mean"), spread("p99"), spread("max")];
        }));
    const stamps = showsNumbers(test) ? Object.keys(test.measurements ?? {}).length - test.shown.length : 0;
    const withoutSection = ["other", "cpu_time", "allocated_memory", "peak_memory"];
    return section("measurements", "Measurements",
        tableOf(test.shown.filter(each => withoutSection.includes(each.subject ?? "other"))),
        test.shown.length > 0 && folded(`Every key (${countText(test.shown.length)})`, () => tableOf(test.shown)),
        stamps > 0 && caption(`The JSON and the CSV also have ${counted(stamps, "timestamp key")}.`));
}

/** @param {Test} test */
function notesSection(test) {
    const {infos = [], notes = [], errors = [], unmeasured = {}} = test;
    /** @type {Map<string, string[]>} */
    const gaps = new Map();
    for (const [key, {count, reason}] of Object.entries(showsNumbers(test) ? unmeasured : {})) {
        gaps.set(reason, gaps.get(reason) ?? []).get(reason)?.push(`${key} (${countText(count)})`);
    }
    return section("notes", "Notes",
        ...[...gaps].map(([reason, keys]) => keys.length <= 6
            ? message("Unmeasured", "warning", `${keys.join(", ")}: ${reason}`)
            : element("div", {}, message("Unmeasured", "warning", `${counted(keys.length, "key")}: ${reason}`),
                      folded("Which keys", () => caption(keys.join(", "))))),
        ...notes.filter(note => !errors.includes(note)).map(note => message("Note", "warning", note)),
        ...infos.map(info => message("Info", "faint", info)));
}
